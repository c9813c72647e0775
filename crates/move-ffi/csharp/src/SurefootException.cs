#nullable enable
using System;
using System.Text;

namespace Surefoot
{
    /// <summary>A call failed. Unless its code is Panicked, the object can still be used.</summary>
    public class SurefootException : Exception
    {
        internal SurefootException(ErrorCode code, string message)
            : base(message) => Code = code;

        /// <summary>Why, for programs.</summary>
        public ErrorCode Code { get; }

        /// <summary>The exception for this thread's last call.</summary>
        internal static SurefootException Last(ErrorCode code)
        {
            byte none = 0;
            var text = new byte[(int)Native.LastError(ref none, UIntPtr.Zero) + 1];
            int length = (int)Native.LastError(ref text[0], (UIntPtr)text.Length);
            string message = Encoding.UTF8.GetString(text, 0, length);
            return code == ErrorCode.Refused
                ? new RefusedException(Native.LastRefusal(), message)
                : new SurefootException(code, message);
        }
    }

    /// <summary>A unit cannot do what it was told, as when it is stunned or has no route. Nothing has changed.</summary>
    public sealed class RefusedException : SurefootException
    {
        internal RefusedException(RefusalCode refusal, string message)
            : base(ErrorCode.Refused, message) => Refusal = refusal;

        /// <summary>Why, for programs.</summary>
        public RefusalCode Refusal { get; }
    }
}
