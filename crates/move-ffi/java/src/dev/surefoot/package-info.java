/**
 * Character movement for online games.
 *
 * <p>A {@link dev.surefoot.Scene} holds the units on a {@link dev.surefoot.TerrainMap}. A {@link dev.surefoot.Hub}
 * opens scenes to players over your own sockets, and a {@link dev.surefoot.Session} is the other end.
 *
 * <p>Values are immutable: each {@code with} method returns a copy. Instants are microseconds on your own clock.
 * A {@link dev.surefoot.NativeObject} must be closed. A failed call throws {@link dev.surefoot.SurefootException}.
 */
package dev.surefoot;
