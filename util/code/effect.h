/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_EFFECT_H
#define PERF_CODE_EFFECT_H

#include "arch/effect.h"
#include "util/code/instruction.h"

struct effect instruction__effect(const struct instruction *instruction, const struct arch *arch);

#endif
