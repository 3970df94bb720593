// A handler of a transport protocol on a CAN bus, in a stripped Thumb PIE. Its
// check of a message's size, made in floating point, lets through a count of
// packets that overflows the buffer. The patch is made in the binary: it jumps
// to a stricter check in another section.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %S/Inputs/patch-transport %s
// DEFINE: %{compare} = ts-equiv old new -hints=hints.csv -default-mode=thumb -timeout=120
// RUN: %exits 1 %{compare} -entry=handleTransport | grep 'handleTransport: different'
// RUN: %if slow %{ %exits 1 %{compare} -entry=handleTransport -infer-condition | FileCheck %s %}
// CHECK: handleTransport: conditional
// CHECK: condition {{.*}} <u 7
// RUN: %{compare} -entry=handleBrakes

typedef __SIZE_TYPE__ size_t;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;

int printf(const char *, ...);
void *realloc(void *, size_t);
void free(void *);
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
float ceilf(float);
_Noreturn void err(int, const char *, ...);

struct Address {
  u16 family;
  int interface;
  u32 receiver, sender;
};
int socket(int, int, int);
int bind(int, const struct Address *, u32);
int setsockopt(int, int, int, const void *, u32);
int getsockopt(int, int, int, void *, u32 *);
long recv(int, void *, size_t, int);
long send(int, const void *, size_t, int);
int close(int);

struct Frame {
  u32 identifier;
  u8 length, padding[3];
  u8 data[8];
};

enum { CAN = 29, Raw = 3, RawLevel = 101, Filter = 1, SocketLevel = 1, Error = 4 };
enum Group { Control = 0xec00, Transfer = 0xeb00, Brakes = 0xfef1 };
enum Command { Request = 16, Clear = 17, Done = 19, Announce = 32, Abort = 255 };
enum { BytesInPacket = 7, MostBytes = 1785, OwnAddress = 0x21 };

struct Connection {
  u8 isOpen, peer, packets, received;
  u16 size;
  u32 group;
  u8 *data;
} connection;

struct {
  u8 isBraking, isFlashing;
  u16 speed;
} lights;

u32 messages;

static u32 getGroup(const struct Frame *frame) {
  u32 group = frame->identifier >> 8 & 0x3ffff;
  return (group >> 8 & 0xff) < 240 ? group & 0x3ff00 : group;
}

static u8 getSender(const struct Frame *frame) { return frame->identifier; }
static u8 getReceiver(const struct Frame *frame) { return frame->identifier >> 8; }

static void reply(int bus, u8 peer, u8 command, u8 first, u8 second) {
  struct Frame frame;
  memset(&frame, 0xff, sizeof frame);
  frame.identifier = 0x98000000 | (Control | peer) << 8 | OwnAddress;
  frame.length = 8;
  frame.data[0] = command;
  frame.data[1] = first;
  frame.data[2] = second;
  frame.data[5] = connection.group;
  frame.data[6] = connection.group >> 8;
  frame.data[7] = connection.group >> 16;
  if (send(bus, &frame, sizeof frame, 0) == sizeof frame)
    return;
  int cause = 0;
  u32 size = sizeof cause;
  getsockopt(bus, SocketLevel, Error, &cause, &size);
  printf("cannot send: %d\n", cause);
}

static void listenOnlyTo(int bus, u8 peer) {
  u32 filter[2] = {peer, 0xff};
  if (setsockopt(bus, RawLevel, Filter, filter, sizeof filter) < 0)
    err(1, "cannot set a filter");
}

static void closeConnection(void) {
  connection.isOpen = 0;
  connection.received = 0;
}

static void openConnection(int bus, const struct Frame *frame) {
  u16 size = frame->data[1] | frame->data[2] << 8;
  u8 packets = frame->data[3];
  if (connection.isOpen) {
    printf("busy with %u\n", connection.peer);
    return reply(bus, getSender(frame), Abort, 1, 0xff);
  }
  if (size > MostBytes) {
    printf("%u bytes are too many\n", size);
    return reply(bus, getSender(frame), Abort, 2, 0xff);
  }

  // The patch replaces the instruction at the label.
  int fits = ceilf(size / (float)BytesInPacket) <= packets;
  register int verdict __asm__("r0") = fits;
  register u32 bytes __asm__("r1") = size, count __asm__("r2") = packets;
  __asm__ volatile("sizeCheck: nop.w"
                   : "+r"(verdict), "+r"(bytes), "+r"(count)
                   :
                   : "cc");
  if (!verdict) {
    printf("%u packets do not suit %u bytes\n", packets, size);
    return reply(bus, getSender(frame), Abort, 3, 0xff);
  }

  u8 *grown = realloc(connection.data, size + BytesInPacket);
  if (!grown)
    err(1, "out of memory");
  connection.data = grown;
  connection.isOpen = 1;
  connection.peer = getSender(frame);
  connection.size = size;
  connection.packets = packets;
  connection.received = 0;
  connection.group = frame->data[5] | frame->data[6] << 8 | frame->data[7] << 16;
  printf("expecting %u bytes in %u packets\n", size, packets);
  if (frame->data[0] == Request) {
    listenOnlyTo(bus, connection.peer);
    reply(bus, connection.peer, Clear, packets, 1);
  }
}

static void deliver(void) {
  u32 sum = 0;
  for (unsigned i = 0; i < connection.size; i++)
    sum += connection.data[i];
  printf("message %u of group %x sums to %u\n", ++messages, connection.group, sum);
}

static void takePacket(int bus, const struct Frame *frame) {
  u8 number = frame->data[0];
  if (!connection.isOpen || getSender(frame) != connection.peer)
    return;
  if (number != connection.received + 1) {
    printf("packet %u is out of order\n", number);
    reply(bus, connection.peer, Abort, 7, 0xff);
    return closeConnection();
  }
  memcpy(connection.data + connection.received * BytesInPacket, frame->data + 1,
         BytesInPacket);
  if (++connection.received < connection.packets)
    return;
  deliver();
  reply(bus, connection.peer, Done, connection.size, connection.size >> 8);
  closeConnection();
}

void handleTransport(int bus, const struct Frame *frame) {
  if (frame->length != 8)
    return;
  if (getReceiver(frame) != OwnAddress && getReceiver(frame) != 0xff)
    return;
  if (getGroup(frame) == Transfer)
    return takePacket(bus, frame);
  switch (frame->data[0]) {
  case Request:
  case Announce:
    openConnection(bus, frame);
    break;
  case Abort:
    printf("aborted for reason %u\n", frame->data[1]);
    closeConnection();
    break;
  default:
    printf("unknown command %u\n", frame->data[0]);
  }
}

void handleBrakes(const struct Frame *frame) {
  lights.speed = frame->data[3] << 8 | frame->data[2];
  lights.isBraking = (frame->data[4] & 12) != 0;
  lights.isFlashing = lights.isBraking && lights.speed / 256.0f > 80;
  printf("braking %u at %u\n", lights.isBraking, lights.speed);
}

static int openBus(int interface) {
  int bus = socket(CAN, Raw, 1);
  if (bus < 0)
    err(1, "cannot open a socket");
  struct Address address = {CAN, interface};
  if (bind(bus, &address, sizeof address) < 0)
    err(1, "cannot bind");
  return bus;
}

void _start(void) {
  int bus = openBus(1);
  struct Frame frame;
  while (recv(bus, &frame, sizeof frame, 0) == sizeof frame) {
    u32 group = getGroup(&frame);
    if (group == Control || group == Transfer)
      handleTransport(bus, &frame);
    else if (group == Brakes)
      handleBrakes(&frame);
  }
  free(connection.data);
  close(bus);
}

// Only the patched file jumps here, to ask that the last packet is not empty.
__asm__(".pushsection .patch, \"ax\"\n"
        "stricterCheck:\n"
        "  rsb r2, r2, r2, lsl #3\n"
        "  subs r2, r2, r1\n"
        "  cmp r2, #7\n"
        "  ite lo\n"
        "  movlo r0, #1\n"
        "  movhs r0, #0\n"
        "  b.w sizeCheck + 4\n"
        ".popsection");
