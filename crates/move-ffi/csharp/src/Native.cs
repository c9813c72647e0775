#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>The functions of surefoot.h. Every parameter is blittable, and none is a callback.</summary>
    internal static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "move_ffi";
#endif

        [DllImport(Library, EntryPoint = "surefoot_call", CallingConvention = CallingConvention.Cdecl)]
        internal static extern ErrorCode Call(
            long handle,
            ref byte method,
            ref byte arguments,
            UIntPtr argumentsLength,
            ref long answer,
            UIntPtr capacity,
            out UIntPtr length);

        [DllImport(Library, EntryPoint = "surefoot_take_answer", CallingConvention = CallingConvention.Cdecl)]
        internal static extern ErrorCode TakeAnswer(ref long answer, UIntPtr capacity, out UIntPtr length);

        [DllImport(Library, EntryPoint = "surefoot_drop_answer", CallingConvention = CallingConvention.Cdecl)]
        internal static extern void DropAnswer();

        [DllImport(Library, EntryPoint = "surefoot_last_error", CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr LastError(ref byte message, UIntPtr capacity);

        [DllImport(Library, EntryPoint = "surefoot_last_refusal", CallingConvention = CallingConvention.Cdecl)]
        internal static extern RefusalCode LastRefusal();

        [DllImport(Library, EntryPoint = "surefoot_close", CallingConvention = CallingConvention.Cdecl)]
        internal static extern ErrorCode Close(long handle);

        [DllImport(Library, EntryPoint = "surefoot_open_handles", CallingConvention = CallingConvention.Cdecl)]
        internal static extern UIntPtr OpenHandles();
    }
}
