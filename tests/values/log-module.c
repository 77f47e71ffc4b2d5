// SPDX-License-Identifier: GPL-2.0
/* Reading /proc/MODULE runs the cases and gives their log. */
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "log.h"

/* seq_file would run the cases again if the log outgrew its buffer. */
#define LOG_SIZE (2 << 20)

static struct seq_file *log_file;

void note_long(int probe, int argument, long long value)
{
	seq_printf(log_file, "%d %d %lld\n", probe, argument, value);
}

void note_int(int probe, int argument, int value)
{
	note_long(probe, argument, value);
}

void note_unsigned(int probe, int argument, unsigned int value)
{
	note_long(probe, argument, value);
}

void escape(const void *object)
{
}

static int show_log(struct seq_file *file, void *unused)
{
	log_file = file;
	run_cases();
	return 0;
}

static int open_log(struct inode *inode, struct file *file)
{
	return single_open_size(file, show_log, NULL, LOG_SIZE);
}

static const struct proc_ops operations = {
	.proc_open = open_log,
	.proc_read = seq_read,
	.proc_release = single_release,
};

static int __init start(void)
{
	return proc_create(KBUILD_MODNAME, 0400, NULL, &operations) ? 0 : -ENOMEM;
}

static void __exit stop(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
}

module_init(start);
module_exit(stop);
MODULE_DESCRIPTION("Generated cases for perf probe");
MODULE_LICENSE("GPL");
