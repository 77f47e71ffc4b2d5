// SPDX-License-Identifier: GPL-2.0
/* Usage: failures NAME. Makes one system call fail, after any others that it needs. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <linux/bpf.h>
#include <linux/mempolicy.h>
#include <linux/openat2.h>
#include <linux/sched.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct sockaddr_in loopback(int port)
{
	return (struct sockaddr_in){ AF_INET, htons(port), { htonl(INADDR_ANY) } };
}

static long bind_to(int fd, int port)
{
	struct sockaddr_in address = loopback(port);

	return bind(fd, (struct sockaddr *)&address, sizeof(address));
}

static long fail_in_network(const char *name)
{
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	if (!strcmp(name, "setsockopt"))
		return setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){ 40000 }, sizeof(int));
	if (!strcmp(name, "bind"))
		return bind_to(fd, 0) ?: bind_to(fd, 0);
	if (!strcmp(name, "accept4"))
		return accept4(fd, NULL, NULL, 0);
	if (!strcmp(name, "socket"))
		return socket(AF_INET, SOCK_STREAM, 300);
	return listen(socket(AF_INET, SOCK_DGRAM, 0), 1);
}

static long fail_in_files(const char *name)
{
	int ends[2], poller = epoll_create1(0);

	if (pipe(ends))
		return 0;
	if (!strcmp(name, "mount"))
		return mount("none", "/mnt", "tmpfs", 0, "size=1m,huge=bogus");
	if (!strcmp(name, "ioctl"))
		return ioctl(ends[0], TIOCGWINSZ, &(struct winsize){});
	if (!strcmp(name, "openat2"))
		return syscall(SYS_openat2, AT_FDCWD, "/", &(struct open_how){ .mode = 0644 },
			       sizeof(struct open_how));
	if (!strcmp(name, "lseek"))
		return lseek(ends[0], 1, SEEK_SET);
	if (!strcmp(name, "write"))
		return write(ends[0], "x", 1);
	if (!strcmp(name, "mkdir"))
		return syscall(SYS_mkdir, "/proc", 0755);
	if (!strcmp(name, "fcntl"))
		return fcntl(ends[0], F_SETPIPE_SZ, 0x90000000);
	if (!strcmp(name, "epoll_ctl"))
		return epoll_ctl(poller, EPOLL_CTL_DEL, ends[0], NULL);
	return ftruncate(ends[1], 0);
}

/* One function takes both commands, each on lines of its own. */
static long fail_in_terminal(void)
{
	int fd = mount("none", "/mnt", "devpts", 0, NULL) ?: open("/mnt/ptmx", O_RDWR | O_NOCTTY);

	ioctl(fd, TCFLSH, 9);
	ioctl(fd, TCXONC, 9);
	return umount2("/mnt", MNT_DETACH);
}

/* Either flag needs nodes, and a local policy takes none. */
static void fail_in_policy(void)
{
	syscall(SYS_set_mempolicy, MPOL_PREFERRED | MPOL_F_STATIC_NODES, NULL, 0);
	syscall(SYS_set_mempolicy, MPOL_PREFERRED | MPOL_F_RELATIVE_NODES, NULL, 0);
	syscall(SYS_set_mempolicy, MPOL_LOCAL | MPOL_F_STATIC_NODES, NULL, 0);
	syscall(SYS_set_mempolicy, MPOL_LOCAL | MPOL_F_RELATIVE_NODES, NULL, 0);
}

static long fail_elsewhere(const char *name)
{
	union bpf_attr map = { .map_type = BPF_MAP_TYPE_ARRAY, 8, 8, 1 };

	if (!strcmp(name, "sendfile"))
		return syscall(SYS_sendfile, 1, 99, &(off_t){ 0 }, 1);
	if (!strcmp(name, "mmap"))
		return (long)mmap(NULL, 4096, PROT_READ, MAP_ANONYMOUS, -1, 0);
	if (!strcmp(name, "mprotect"))
		return mprotect((void *)0x10000, 4096, PROT_READ);
	if (!strcmp(name, "bpf"))
		return syscall(SYS_bpf, BPF_MAP_CREATE, &map, sizeof(map));
	if (!strcmp(name, "clone"))
		return syscall(SYS_clone, CLONE_THREAD, 0, 0, 0, 0);
	if (!strcmp(name, "rt_sigaction"))
		return sigaction(SIGKILL, &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);
	return prlimit(0, RLIMIT_CORE, &(struct rlimit){ 2, 1 }, NULL);
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (strstr("setsockopt bind accept4 socket listen", argv[i]))
			fail_in_network(argv[i]);
		else if (strstr("sendfile mmap mprotect bpf clone rt_sigaction prlimit64", argv[i]))
			fail_elsewhere(argv[i]);
		else if (!strcmp(argv[i], "terminal"))
			fail_in_terminal();
		else if (!strcmp(argv[i], "policy"))
			fail_in_policy();
		else
			fail_in_files(argv[i]);
	}
	return 0;
}
