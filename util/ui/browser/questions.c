// SPDX-License-Identifier: GPL-2.0
#include "util/ui/browser/questions.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "util/base/parallel.h"
#include "util/base/strbuf.h"

#define FINISH_TIMEOUT_MS 1000

struct questions {
	struct arena *arena;
	struct strmap answers; /* by key: the kind as a letter, then the text */
	struct strbuf wanted;  /* the key of this frame's first open question */
	const char *key;       /* of the one that the thread has; NULL if there is no thread */
	struct side_task thread;
	int done; /* an eventfd */

	/* The thread's own. */
	const struct subject *subject;
	struct arena work;
	struct targets *targets;
	const struct answer *answer;
};

static void release_questions(void *object)
{
	struct questions *questions = object;

	arena__release(&questions->work);
	strbuf__release(&questions->wanted);
	close(questions->done);
}

struct error *questions__new(struct arena *arena, const struct subject *subject,
			     struct questions **result)
{
	struct questions *questions = arena__new(arena, struct questions);

	questions->done = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (questions->done < 0)
		return error__errno(errno, "Failed to start the browser");
	questions->arena = arena;
	questions->subject = subject;
	questions->targets = subject__open(subject, &questions->work, true);
	arena__on_release(arena, release_questions, questions);
	*result = questions;
	return NULL;
}

const struct answer *questions__ask(struct questions *questions, enum question_kind kind,
				    const char *text)
{
	const struct answer *answer;
	STRBUF(key);

	strbuf__addf(&key, "%c%s", 'a' + kind, text);
	answer = strmap__get(&questions->answers, key.text);
	if (!answer && !questions->wanted.length)
		strbuf__add(&questions->wanted, key.text);
	return answer;
}

static void *work(void *object)
{
	struct questions *questions = object;

	questions->answer = find_answer(questions->subject, questions->targets,
					questions->key[0] - 'a', questions->key + 1);
	eventfd_write(questions->done, 1);
	return NULL;
}

static void remember(struct questions *questions)
{
	strmap__set(questions->arena, &questions->answers, questions->key, questions->answer);
	questions->key = NULL;
}

int questions__pursue(struct questions *questions)
{
	bool is_waiting = questions->wanted.length;

	if (is_waiting && !questions->key) {
		questions->key = arena__strdup(questions->arena, questions->wanted.text);
		side_task__start(&questions->thread, work, questions);
	}
	strbuf__truncate(&questions->wanted, 0);
	return is_waiting ? questions->done : -1;
}

bool questions__finish(struct questions *questions)
{
	struct pollfd done = { questions->done, POLLIN };

	if (questions->key)
		poll(&done, 1, FINISH_TIMEOUT_MS);
	questions__collect(questions);
	return !questions->key;
}

void questions__collect(struct questions *questions)
{
	eventfd_t count;

	if (eventfd_read(questions->done, &count) || !questions->key)
		return;
	side_task__wait(&questions->thread);
	remember(questions);
}
