using System;
using System.Globalization;

namespace Surefoot.Tests
{
    internal static class Program
    {
        /// <summary>Either <c>offline HASH SCHEMA</c>, or <c>play</c> or <c>unity</c> with <c>MAP PORT SECONDS</c>.</summary>
        private static void Main(string[] arguments)
        {
            int Number(int index) => int.Parse(arguments[index], CultureInfo.InvariantCulture);
            switch (arguments[0])
            {
                case "offline":
                    Check.Equal(arguments[1], new Scenario().Play());
                    ApiTests.Run(arguments[2]);
                    UnityTests.ExportsAMeshThatOpens();
                    break;
                case "play":
                    LaggingPlayer.Run(arguments[1], Number(2), Number(3));
                    break;
                default:
                    UnityTests.Plays(arguments[1], Number(2), Number(3));
                    break;
            }
            Check.Equal(0L, NativeObject.OpenCount);
            Console.WriteLine($"ok: {arguments[0]}, on {System.Runtime.InteropServices.RuntimeInformation.FrameworkDescription}");
        }
    }

    internal static class Check
    {
        internal static void That(bool isTrue, string what)
        {
            if (!isTrue)
            {
                throw new InvalidOperationException(what);
            }
        }

        internal static void Equal<T>(T expected, T actual) => That(Equals(expected, actual), $"{actual} is not {expected}");

        internal static T Throws<T>(Action act)
            where T : Exception
        {
            try
            {
                act();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }
    }
}
