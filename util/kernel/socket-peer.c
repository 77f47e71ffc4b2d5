// SPDX-License-Identifier: GPL-2.0
#include "util/kernel/socket-peer.h"

#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <sys/socket.h>

#include "util/base/file.h"

/* See sock_diag(7). The peer is all that is asked for, so it is the first attribute. */
u32 unix_socket_peer(u32 inode)
{
	struct {
		struct nlmsghdr header;
		struct unix_diag_req request;
	} question = { { sizeof(question), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST },
		       { AF_UNIX, .udiag_ino = inode, .udiag_show = UDIAG_SHOW_PEER,
			 .udiag_cookie = { ~0U, ~0U } } };
	struct {
		struct nlmsghdr header;
		struct unix_diag_msg socket;
		struct rtattr attribute;
		u32 peer;
	} answer;
	__close int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);

	if (fd < 0 || send(fd, &question, sizeof(question), 0) < 0 ||
	    recv(fd, &answer, sizeof(answer), MSG_DONTWAIT) != sizeof(answer) ||
	    answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
	    answer.attribute.rta_type != UNIX_DIAG_PEER)
		return 0;
	return answer.peer;
}
