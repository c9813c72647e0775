#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Surefoot
{
    /// <summary>What the generated classes share.</summary>
    internal static class Values
    {
        internal const long TicksPerMicrosecond = TimeSpan.TicksPerMillisecond / 1000;

        internal static TimeSpan Span(ulong micros) =>
            micros > long.MaxValue / TicksPerMicrosecond
                ? TimeSpan.MaxValue
                : new TimeSpan((long)micros * TicksPerMicrosecond);

        /// <summary>A class must not be null. The overloads for structs keep them from being boxed.</summary>
        internal static T Given<T>(T? value, string name)
            where T : class => value ?? throw new ArgumentNullException(name);

        internal static T Given<T>(in T value, string _)
            where T : struct => value;

        internal static IReadOnlyList<T> Append<T>(IReadOnlyList<T> items, T item)
        {
            List<T> list = items as List<T> ?? new List<T>();
            list.Add(item);
            return list;
        }

        internal static object InCase(int actual, int wanted, Type cases, object? details) =>
            actual == wanted
                ? details!
                : throw new InvalidOperationException(
                    $"this is {Enum.GetName(cases, actual)}, and not {Enum.GetName(cases, wanted)}");

        internal static bool Same<T>(T left, T right) => EqualityComparer<T>.Default.Equals(left, right);

        /// <summary>Takes each field's name and then its value.</summary>
        internal static string Describe(string kind, params object?[] fields)
        {
            var parts = new List<string>();
            for (int at = 0; at < fields.Length; at += 2)
            {
                if (fields[at + 1] is { } value)
                {
                    parts.Add($"{fields[at]}={(fields[at] is "Token" ? "(hidden)" : Show(value))}");
                }
            }
            return $"{kind}({string.Join(", ", parts)})";
        }

        internal static string DescribeCase(Enum which, object? details) =>
            details == null ? which.ToString() : $"{which}({Show(details)})";

        /// <summary>Bytes may be a secret, or a whole file.</summary>
        private static string Show(object value) => value switch
        {
            byte[] bytes => $"{bytes.Length} bytes",
            IList items => $"[{string.Join(", ", items.Cast<object>().Select(Show))}]",
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };
    }
}
