package dev.surefoot;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** What the generated classes share. The overloads for primitives keep ids from making garbage as keys of a map. */
final class Values {
    private Values() {
    }

    static Duration span(long micros) {
        return Duration.of(micros < 0 ? Long.MAX_VALUE : micros, ChronoUnit.MICROS);
    }

    static <T> List<T> frozen(List<T> items, String name) {
        List<T> copy = new ArrayList<>(Objects.requireNonNull(items, name));
        if (copy.contains(null)) {
            throw new NullPointerException("an item of " + name);
        }
        return Collections.unmodifiableList(copy);
    }

    static int[] ints(List<Integer> items) {
        return items.stream().mapToInt(Integer::intValue).toArray();
    }

    static Object inCase(Enum<?> actual, Enum<?> wanted, Object value) {
        if (actual != wanted) {
            throw new IllegalStateException("this is " + actual + ", and not " + wanted);
        }
        return value;
    }

    static IllegalStateException unknown(String kind, int number) {
        return new IllegalStateException(number + " is no " + kind + ": the native library is newer than this jar");
    }

    static boolean same(int left, int right) {
        return left == right;
    }

    static boolean same(long left, long right) {
        return left == right;
    }

    static boolean same(Object left, Object right) {
        return Objects.deepEquals(left, right);
    }

    static int hash(int value) {
        return value;
    }

    static int hash(long value) {
        return Long.hashCode(value);
    }

    static int hash(Object value) {
        return Arrays.deepHashCode(new Object[] {value});
    }

    /** Takes each field's name and then its value. */
    static String describe(String kind, Object... fields) {
        StringJoiner text = new StringJoiner(", ", kind + "(", ")");
        for (int at = 0; at < fields.length; at += 2) {
            if (fields[at + 1] != null) {
                text.add(fields[at] + "=" + ("token".equals(fields[at]) ? "(hidden)" : show(fields[at + 1])));
            }
        }
        return text.toString();
    }

    static String describeCase(Enum<?> which, Object value) {
        return value == null ? which.name() : which + "(" + show(value) + ")";
    }

    /** Bytes may be a secret, or a whole file. */
    private static String show(Object value) {
        if (value instanceof byte[]) {
            return ((byte[]) value).length + " bytes";
        }
        return value instanceof int[] ? Arrays.toString((int[]) value) : value.toString();
    }
}
