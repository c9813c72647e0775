#nullable enable
using System;

namespace Surefoot
{
    /// <summary>
    /// Something that lives in the native library until it is disposed. The garbage collector does not free it.
    /// Unless its class says that threads may share it, a call while another is under way throws.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        internal NativeObject(long handle) => Handle = handle;

        /// <summary>How many are open in this process, for finding leaks.</summary>
        public static long OpenCount => (long)Native.OpenHandles();

        internal long Handle { get; }

        /// <summary>Frees it. Disposing it again does nothing.</summary>
        public void Dispose()
        {
            _ = Native.Close(Handle);
            GC.SuppressFinalize(this);
        }
    }
}
