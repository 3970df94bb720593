// A parser reads a packet field by field. The patch hides the length of one
// kind of packet, and the condition says so in the program's names.
// RUN: export TARGETS=ppc64
// RUN: %cross-compile -dynamic -O0 -g
// RUN: %each-is conditional -entry=parsePacket -infer-condition | FileCheck %s
// CHECK: condition ({{.*}}): {{.*}}header.kind != 9
#include "pair.h"

typedef struct File File;
size_t fread(void *, size_t, size_t, File *);
int printf(const char *, ...);
int puts(const char *);

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;

enum { Magic = 0x7e51, Broadcast = 0xffff, MaxPayload = 64 };
enum Kind { Ping = 1, Reading = 2, Setting = 3, Log = 4, Secret = 9 };
enum Flag { Urgent = 1, Acknowledged = 2, Fragment = 4, Reserved = 0xf8 };
enum Status {
  Accepted,
  Truncated,
  BadMagic,
  BadVersion,
  BadLength,
  NotForUs,
  Stranger,
  Expired,
  Replayed,
  BadFlags,
  BadChecksum
};

struct Header {
  u16 magic;
  u8 version, kind;
  u16 destination, source;
  u32 sequence;
  u8 hops, flags, length, checksum;
} header;

struct Counters {
  u32 accepted, dropped, urgent, fragments, bytes;
} counters;

u8 payload[MaxPayload];
u16 ownAddress, gateway;
u32 lastSequence;

static int drop(enum Status why, const char *message) {
  counters.dropped++;
  printf("dropped: %s\n", message);
  return why;
}

static int readIdentity(File *input) {
  if (fread(&header.magic, sizeof header.magic, 1, input) != 1)
    return drop(Truncated, "no magic");
  if (header.magic != Magic)
    return drop(BadMagic, "bad magic");
  if (fread(&header.version, 1, 1, input) != 1)
    return drop(Truncated, "no version");
  if (header.version != 2)
    return drop(BadVersion, "bad version");
  if (fread(&header.kind, 1, 1, input) != 1)
    return drop(Truncated, "no kind");
  return Accepted;
}

static int readRoute(File *input) {
  if (fread(&header.destination, sizeof header.destination, 1, input) != 1)
    return drop(Truncated, "no destination");
  if (header.destination != ownAddress && header.destination != Broadcast)
    return drop(NotForUs, "not for this node");
  if (fread(&header.source, sizeof header.source, 1, input) != 1)
    return drop(Truncated, "no source");
  if (header.source != gateway)
    return drop(Stranger, "unknown source");
  if (fread(&header.sequence, sizeof header.sequence, 1, input) != 1)
    return drop(Truncated, "no sequence number");
  if (header.sequence <= lastSequence)
    return drop(Replayed, "seen before");
  if (fread(&header.hops, 1, 1, input) != 1)
    return drop(Truncated, "no hop count");
  if (header.hops == 0)
    return drop(Expired, "too many hops");
  return Accepted;
}

static int readShape(File *input) {
  if (fread(&header.flags, 1, 1, input) != 1)
    return drop(Truncated, "no flags");
  if (header.flags & Reserved)
    return drop(BadFlags, "reserved flags");
  if (fread(&header.length, 1, 1, input) != 1)
    return drop(Truncated, "no length");
  if (header.length == 0 || header.length > MaxPayload)
    return drop(BadLength, "bad length");
  if (fread(&header.checksum, 1, 1, input) != 1)
    return drop(Truncated, "no checksum");
  if (header.checksum == 0)
    return drop(BadChecksum, "no checksum was computed");
  return Accepted;
}

static const char *nameKind(u8 kind) {
  switch (kind) {
  case Ping:
    return "ping";
  case Reading:
    return "reading";
  case Setting:
    return "setting";
  case Log:
    return "log";
  case Secret:
    return "secret";
  default:
    return "other";
  }
}

static void describeHeader(void) {
  u8 shown = header.length;
#ifdef PATCHED
  if (header.kind == Secret)
    shown = 0;
#endif
  printf("packet %u from %u\n", header.sequence, header.source);
  puts(nameKind(header.kind));
  printf("length %u\n", shown);
  if (header.flags & Urgent)
    puts("urgent");
  if (header.flags & Fragment)
    puts("fragment");
}

static void count(void) {
  counters.accepted++;
  counters.bytes += header.length;
  counters.urgent += (header.flags & Urgent) != 0;
  counters.fragments += (header.flags & Fragment) != 0;
  lastSequence = header.sequence;
}

static u8 sumPayload(void) {
  u8 sum = 0;
  for (unsigned i = 0; i < header.length; i++)
    sum += payload[i];
  return sum;
}

static void act(void) {
  switch (header.kind) {
  case Ping:
    printf("pong to %u\n", header.source);
    break;
  case Reading:
    printf("sensor %u reads %d\n", payload[0],
           (short)(payload[1] << 8 | payload[2]));
    break;
  case Setting:
    if (payload[0] == 1)
      gateway = payload[1] << 8 | payload[2];
    printf("setting %u\n", payload[0]);
    break;
  case Log:
    printf("log of level %u\n", payload[0] & 7);
    break;
  default:
    break;
  }
}

int parsePacket(File *input) {
  int status = readIdentity(input);
  if (status == Accepted)
    status = readRoute(input);
  if (status == Accepted)
    status = readShape(input);
  if (status != Accepted)
    return status;

  describeHeader();
  if (fread(payload, 1, header.length, input) != header.length)
    return drop(Truncated, "short payload");
  if (sumPayload() != header.checksum)
    return drop(BadChecksum, "bad checksum");
  count();
  act();
  return Accepted;
}

void _start(void) {}
