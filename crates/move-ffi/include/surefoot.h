// Surefoot's C ABI. `cargo xtask proto` writes this file.

#ifndef SUREFOOT_H
#define SUREFOOT_H

#include <stddef.h>
#include <stdint.h>

// The most bytes of arguments in one call: 1 GiB.
#define SUREFOOT_ARGUMENT_BYTES_MAX (1 << 30)

// The most objects that may be open at once.
#define SUREFOOT_HANDLES_MAX (1 << 22)

// What a byte of a pose holds when it does not apply.
#define SUREFOOT_NONE 255

// A flag of a pose: it runs on the spot against a wall.
#define SUREFOOT_POSE_NEAR_BLOCK 1

// A flag of a pose: it has a mount or a vehicle.
#define SUREFOOT_POSE_MOUNTED 2

// A flag of a pose: something keeps it from moving.
#define SUREFOOT_POSE_HELD 4

// A flag of a pose: it is a passenger.
#define SUREFOOT_POSE_CARRIED 8

// How a call ended. After any but `Ok`, `surefoot_last_error` has a message. Later releases may add more.
enum SurefootStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  SUREFOOT_STATUS_OK = 0,
  // The object is closed, never existed, or is of another kind.
  SUREFOOT_STATUS_BAD_HANDLE = 1,
  // Another thread is using the object.
  SUREFOOT_STATUS_BUSY = 2,
  // A pointer was null.
  SUREFOOT_STATUS_NULL_POINTER = 3,
  // The call was made, and its answer did not fit. Take it with `surefoot_take_answer`.
  SUREFOOT_STATUS_SHORT_BUFFER = 4,
  // That answer has been neither taken nor dropped, so this call was not made.
  SUREFOOT_STATUS_ANSWER_WAITING = 5,
  // The library has no such method.
  SUREFOOT_STATUS_UNKNOWN_METHOD = 6,
  // An argument is malformed or out of range.
  SUREFOOT_STATUS_BAD_ARGUMENT = 7,
  // A file, a save, a recording or a peer's bytes cannot be read.
  SUREFOOT_STATUS_BAD_DATA = 8,
  // The unit, client, zone, watch, scene or id is gone, or never existed.
  SUREFOOT_STATUS_NOT_FOUND = 9,
  // A limit is reached.
  SUREFOOT_STATUS_FULL = 10,
  // A unit cannot do that now. `surefoot_last_refusal` has the code.
  SUREFOOT_STATUS_REFUSED = 11,
  // The call does not suit the object as it is.
  SUREFOOT_STATUS_WRONG_STATE = 12,
  // A replay differs from its recording.
  SUREFOOT_STATUS_DIVERGED = 13,
  // A bug in the library. The object can only be closed.
  SUREFOOT_STATUS_PANICKED = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SurefootStatus SurefootStatus;
#else
typedef int32_t SurefootStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// `Scene.Positions` answers with one of these for each slot. An empty slot has the origin.
typedef struct SurefootPosition {
  // Along a map's rows.
  double x;
  // Up.
  double y;
  // Down a map's columns.
  double z;
} SurefootPosition;

// `Scene.DrainEvents` answers with a run of these. Each is followed by its `EventKind` message, and then by
// padding up to a multiple of 8 bytes.
typedef struct SurefootEvent {
  // When, in microseconds.
  int64_t at;
  // The unit's slot.
  uint32_t slot;
  // The unit's generation.
  uint32_t generation;
  // The field number of its case in `EventKind`.
  uint32_t kind;
  // The bytes of the message, without the padding.
  uint32_t length;
} SurefootEvent;

// `Scene.Publish` answers with a run of these. Each is followed by a client's bytes, and then by padding up to a
// multiple of 8 bytes.
typedef struct SurefootUpdate {
  // The client's slot.
  uint32_t slot;
  // The client's generation.
  uint32_t generation;
  // The client's bytes, without the padding.
  uint64_t length;
} SurefootUpdate;

// `Client.Poses` answers with one of these for each unit that is to be drawn. `Client.Pose` has the rest of its look.
typedef struct SurefootPose {
  // Where to draw it.
  struct SurefootPosition position;
  // Over the ground, in units per second.
  double speed;
  // The unit's slot.
  uint32_t slot;
  // The unit's generation.
  uint32_t generation;
  // The host's number for it.
  uint32_t tag;
  // The model of its mount, with the flag `SUREFOOT_POSE_MOUNTED`.
  uint32_t mount;
  // In 65,536ths of a turn from +z towards +x.
  uint16_t facing;
  // An `Attitude`.
  uint8_t attitude;
  // The `State` of its gait, which it keeps at rest.
  uint8_t state;
  // A `SpeedType`.
  uint8_t speed_type;
  // A `FlightKind`, or `SUREFOOT_NONE`.
  uint8_t flight;
  // Its `Role` if the client controls it, or `SUREFOOT_NONE`.
  uint8_t role;
  // Any of the `SUREFOOT_POSE_` flags.
  uint8_t flags;
} SurefootPose;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Calls a method of the `.proto` files by name, such as `"Scene.Spawn"`. For a factory, `object` is 0.
//
// `arguments` is the method's input message, encoded. Its output goes to `answer`, and the length of that to `length`.
// If it does not fit, the status is `ShortBuffer`. The call has then been made: take its answer with
// `surefoot_take_answer`, on the same thread. A buffer may be null if its size is 0.
//
// # Safety
// `method` is null or ends in a zero byte. Each other pointer is null or has the size that is given.
SurefootStatus surefoot_call(uint64_t object,
                             const char *method,
                             const void *arguments,
                             size_t arguments_length,
                             void *answer,
                             size_t capacity,
                             size_t *length);

// Takes the answer that did not fit in this thread's last call. If it still does not fit, it goes on waiting.
//
// # Safety
// Each pointer is null or has the size that is given.
SurefootStatus surefoot_take_answer(void *answer,
                                    size_t capacity,
                                    size_t *length);

// Drops the answer that waits on this thread, if there is one. A handle in it stays open.
void surefoot_drop_answer(void);

// Closes an object of any kind. Its handle never names another.
SurefootStatus surefoot_close(uint64_t object);

// Writes the message of this thread's last failure, in UTF-8 and with a zero byte, cut to fit.
// Returns its whole length without that byte.
//
// # Safety
// `message` is null or has room for `capacity` bytes.
size_t surefoot_last_error(char *message, size_t capacity);

// The `RefusalCode` of this thread's last failure, or 0 if it had none.
int32_t surefoot_last_refusal(void);

// How many objects are open, for finding leaks.
size_t surefoot_open_handles(void);

// The library's version, such as `"0.1.0"`. The text is never freed.
const char *surefoot_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SUREFOOT_H */
