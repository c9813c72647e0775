// Calls with protobuf-c's messages. A failure ends the program.
#ifndef SUREFOOT_CALL_H
#define SUREFOOT_CALL_H

#include <protobuf-c/protobuf-c.h>
#include <stdio.h>
#include <stdlib.h>
#include <surefoot.h>

// An answer's bytes, aligned for any struct. Free `data`.
typedef struct Bytes {
    uint8_t *data;
    size_t length;
} Bytes;

// `arguments` is a message, or null if the method takes nothing.
static inline Bytes call_for_bytes(int64_t object, const char *method, const void *arguments) {
    size_t size = arguments ? protobuf_c_message_get_packed_size(arguments) : 0;
    uint8_t *packed = malloc(size + 1);
    if (arguments) {
        protobuf_c_message_pack(arguments, packed);
    }
    enum { USUAL_BYTES = 1024 };
    Bytes answer = {malloc(USUAL_BYTES), 0};
    SurefootStatus status =
        surefoot_call((uint64_t)object, method, packed, size, answer.data, USUAL_BYTES, &answer.length);
    free(packed);
    if (status == SUREFOOT_STATUS_SHORT_BUFFER) {
        free(answer.data);
        answer.data = malloc(answer.length);
        status = surefoot_take_answer(answer.data, answer.length, &answer.length);
    }
    if (status != SUREFOOT_STATUS_OK) {
        char message[256];
        surefoot_last_error(message, sizeof message);
        (void)fprintf(stderr, "%s: %s\n", method, message);
        exit(1);
    }
    return answer;
}

// For a method whose answer is not needed.
static inline void act(int64_t object, const char *method, const void *arguments) {
    free(call_for_bytes(object, method, arguments).data);
}

// Returns the answer as a message of this kind. Give it to `drop`.
static inline void *call(int64_t object, const char *method, const void *arguments,
                         const ProtobufCMessageDescriptor *kind) {
    Bytes answer = call_for_bytes(object, method, arguments);
    ProtobufCMessage *message = protobuf_c_message_unpack(kind, NULL, answer.length, answer.data);
    free(answer.data);
    return message;
}

static inline void drop(void *message) { protobuf_c_message_free_unpacked(message, NULL); }

// For a method that makes an object. Its answer is one tag, and then the handle, lowest byte first.
static inline int64_t open_object(int64_t object, const char *method, const void *arguments) {
    Bytes answer = call_for_bytes(object, method, arguments);
    uint64_t handle = 0;
    for (size_t at = answer.length; at > 1; at--) {
        handle = handle << 8U | answer.data[at - 1];
    }
    free(answer.data);
    return (int64_t)handle;
}

#endif
