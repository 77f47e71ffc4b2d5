/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_QUESTIONS_H
#define PERF_BROWSER_QUESTIONS_H

#include "util/ui/browser/answers.h"

/*
 * Keeps slow work away from the keyboard. A view asks for what it shows each time it is drawn, and
 * gets a remembered answer or NULL. The first question of a frame that has no answer is then
 * worked on in a thread, the only one that touches the targets.
 */
struct questions;

struct error *questions__new(struct arena *arena, const struct subject *subject,
			     struct questions **result);

const struct answer *questions__ask(struct questions *questions, enum question_kind kind,
				    const char *text);

/* Ends a frame. Returns a descriptor that gets readable when there is more to draw, or -1. */
int questions__pursue(struct questions *questions);

/* Takes the thread's answer, if it is ready. */
void questions__collect(struct questions *questions);

/* False if the thread is still busy after a short wait. Nothing that it uses may be freed then. */
bool questions__finish(struct questions *questions);

#endif
