// SPDX-License-Identifier: GPL-2.0
/* perf test: runs the regression cases that tests/selftest/cases.txt names. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "builtin.h"
#include "util/base/file.h"
#include "util/base/self.h"
#include "util/base/string.h"
#include "util/ui/print.h"
#include "util/ui/usage.h"

#define CASES "tests/selftest/cases.txt"
#define RUNNER "tests/selftest/run"
#define LIVE_FILE "selftest/live.sh"
#define EXIT_SKIP 77

static const char *const usage[] = {
	"perf test [<options>] [{list <test-name-fragment>|[<test-name-fragments>|<test-numbers>]}]",
	NULL,
};

struct test_case {
	size_t number;
	const char *file;
	const char *function;
	const char *title;
};

struct suite {
	struct arena *arena;
	VEC(struct test_case) cases;
	struct strings words;
	int title_width;
	bool is_live;
	int verbosity;
};

/* "FILE FUNCTION TITLE..." */
static struct error *read_cases(struct suite *suite)
{
	const char *path = runtime_file(suite->arena, CASES);
	struct strings lines = {};
	char *text;

	if (!path)
		return error__new(ENOENT, CASES
				  " is not beside this program. Install it with 'make install'.");
	TRY(file__read(suite->arena, path, &text, NULL));
	strings__split(suite->arena, text, "\r\n", &lines);
	vec_for_each(line, &lines) {
		struct strings words = {}, title;
		struct test_case *added;

		strings__split(suite->arena, (char *)*line, " \t", &words);
		if (words.count < 3 || **line == '#')
			continue;
		title = (struct strings){ words.items + 2, words.count - 2 };
		added = vec__push(suite->arena, &suite->cases,
				  (struct test_case){ suite->cases.count + 1, words.items[0],
						      words.items[1],
						      strings__join(suite->arena, &title, " ") });
		if ((int)strlen(added->title) > suite->title_width)
			suite->title_width = (int)strlen(added->title);
	}
	return NULL;
}

static bool matches(const struct test_case *test, const char *word)
{
	u64 number;

	if (parse_u64(word, 10, &number))
		return number == test->number;
	return strcasestr(test->title, word) || streq(test->function, word);
}

static bool is_chosen(const struct suite *suite, const struct test_case *test)
{
	vec_for_each(word, &suite->words) {
		if (matches(test, *word))
			return true;
	}
	return !suite->words.count;
}

static struct error *check_words(const struct suite *suite)
{
	vec_for_each(word, &suite->words) {
		bool is_known = false;

		vec_for_each(test, &suite->cases)
			is_known |= matches(test, *word);
		if (!is_known)
			return error__new(ENOENT, "No test matches '%s'. See 'perf test list'.",
					  *word);
	}
	return NULL;
}

static struct error *spawn_runner(const char **argv, int output, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	int code;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
	code = posix_spawnp(pid, argv[0], &actions, NULL, (char **)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return code ? error__errno(code, "Failed to run %s", argv[0]) : NULL;
}

static struct error *execute(struct suite *suite, const struct test_case *test, char **log,
			     int *status)
{
	const char *argv[] = { "bash",
			       runtime_file(suite->arena, RUNNER) ?: RUNNER " is missing",
			       arena__printf(suite->arena, "/proc/%d/exe", getpid()),
			       test->file,
			       test->function,
			       NULL };
	struct error *error;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return error__errno(errno, "Failed to make a pipe");
	error = spawn_runner(argv, ends[1], &pid);
	close(ends[1]);
	if (!error) {
		error = file__read_fd(suite->arena, ends[0], "the test's output", log, NULL);
		if (waitpid(pid, status, 0) == pid)
			*status = WIFEXITED(*status) ? WEXITSTATUS(*status) : 1;
	}
	close(ends[0]);
	return error;
}

/* False if it failed. As in perf, all but the list goes to standard error. */
static bool run_case(struct suite *suite, const struct test_case *test)
{
	char *log = arena__strdup(suite->arena, "it adds probes; use --live");
	struct error *error = NULL;
	int status = EXIT_SKIP;

	fprintf(stderr, "%3zu: %-*s :%c", test->number, suite->title_width, test->title,
		suite->verbosity ? '\n' : ' ');
	if (suite->is_live || !streq(test->file, LIVE_FILE)) {
		status = 1;
		error = execute(suite, test, &log, &status);
	}
	if (error)
		log = arena__strdup(suite->arena, error__text(error));
	error__free(error);
	if (ends_with(log, "\n"))
		log[strlen(log) - 1] = '\0';
	if (suite->verbosity) {
		print_message("--- start ---\n%-s\n---- end ----", log);
		fprintf(stderr, "%s: ", test->title);
	}
	if (status == EXIT_SKIP)
		print_colored(stderr, COLOR_YELLOW, "Skip (%s)",
			      strrchr(log, '\n') ? strrchr(log, '\n') + 1 : log);
	else
		print_colored(stderr, status ? COLOR_RED : COLOR_NONE, status ? "FAILED!" : "Ok");
	return !status || status == EXIT_SKIP;
}

/* Options may follow the names. */
static struct error *parse_arguments(struct option_parser *parser, struct suite *suite, int argc,
				     const char **argv)
{
	TRY(option_parser__parse(parser, argc, argv));
	while (parser->words.count && !parser->wants_usage && !parser->wants_manual) {
		struct strings rest = parser->words;

		vec__push(suite->arena, &suite->words, rest.items[0]);
		parser->words = (struct strings){};
		TRY(option_parser__parse(parser, (int)rest.count - 1, rest.items + 1));
	}
	return NULL;
}

int cmd_test(int argc, const char **argv)
{
	ARENA(arena);
	struct suite suite = { &arena };
	const struct option options[] = {
		{ OPTION_COUNT, 'v', "verbose", &suite.verbosity, NULL,
		  "show what each test does" },
		{ OPTION_FLAG, 0, "live", &suite.is_live, NULL,
		  "also run the tests that add probes to the running kernel" },
		{},
	};
	struct option_parser parser = { &arena, usage, options };
	struct error *error = parse_arguments(&parser, &suite, argc, argv);
	bool only_lists, passed = true;

	if (error || parser.wants_usage || parser.wants_manual)
		return print_usage(&parser, error);
	only_lists = suite.words.count && streq(suite.words.items[0], "list");
	if (only_lists)
		suite.words = (struct strings){ suite.words.items + 1, suite.words.count - 1 };
	error = read_cases(&suite) ?: check_words(&suite);
	if (error) {
		print_error(error);
		return 1;
	}
	vec_for_each(test, &suite.cases) {
		if (is_chosen(&suite, test) && only_lists)
			print_line(stdout, "%3zu: %s", test->number, test->title);
		else if (is_chosen(&suite, test))
			passed &= run_case(&suite, test);
	}
	return !passed;
}
