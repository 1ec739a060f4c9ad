/* Plays an FPGA card under LD_PRELOAD. It reads the programming request as the kernel's header defines it.
 *
 * $CARD/<FME>.<port number> leads to that port's afu_id, and a test's raw bitstream is the text to put there.
 * Each request is added to $CARD/requests.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/ioctl.h>
#include <linux/fpga-dfl.h>

#define OPAE_PORT_PR _IO(0xB5, 0x80)

int ioctl(int descriptor, unsigned long request, struct dfl_fpga_fme_port_pr *pr)
{
    if (request != DFL_FPGA_FME_PORT_PR && request != OPAE_PORT_PR)
        return syscall(SYS_ioctl, descriptor, request, pr);

    char path[4096], node[4096] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (readlink(path, node, sizeof node - 1) < 0)
        return -1;

    snprintf(path, sizeof path, "%s/requests", getenv("CARD"));
    int requests = open(path, O_WRONLY | O_APPEND);
    dprintf(requests, "%s port=%u request=%lx argsz=%u flags=%u\n", basename(node), pr->port_id, request,
            pr->argsz, pr->flags);
    close(requests);

    snprintf(path, sizeof path, "%s/%s.%u", getenv("CARD"), basename(node), pr->port_id);
    int port = open(path, O_WRONLY);
    ssize_t written = write(port, (void *)pr->buffer_address, pr->buffer_size);
    close(port);
    errno = EIO;
    return written == pr->buffer_size ? 0 : -1;
}
