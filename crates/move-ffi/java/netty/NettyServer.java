import dev.surefoot.Hub;
import dev.surefoot.ServerSettings;
import dev.surefoot.TerrainMap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * A server on loopback: Netty's threads have the sockets, and the main thread has the game.
 *
 * <p>Usage: {@code java NettyServer MAP PORT SECONDS}. Port 0 takes any free one.
 */
public final class NettyServer {
    private NettyServer() {
    }

    /** Serves for a while, and then prints the metrics. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 3) {
            throw new IllegalArgumentException("usage: java NettyServer MAP PORT SECONDS");
        }
        long end = TimeUnit.SECONDS.toMicros(Long.parseLong(arguments[2]));
        EventLoopGroup threads = new NioEventLoopGroup(2);
        try (TerrainMap map = TerrainMap.fromBytes(Files.readAllBytes(Paths.get(arguments[0])));
                Hub hub = new Hub(new ServerSettings().withToken(System.getenv("SUREFOOT_TOKEN")));
                Hunt hunt = new Hunt(hub, map)) {
            long origin = System.nanoTime();
            LongSupplier clock = () -> TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - origin);
            ChannelGroup players = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
            Channel listener = bootstrap(threads, hub, clock, players)
                    .bind("127.0.0.1", Integer.parseInt(arguments[1])).sync().channel();
            System.out.println("listening on 127.0.0.1:" + ((InetSocketAddress) listener.localAddress()).getPort());

            while (clock.getAsLong() < end) {
                TimeUnit.MICROSECONDS.sleep(hunt.nextTick() - clock.getAsLong());
                hunt.tick(clock.getAsLong());
                players.forEach(channel -> channel.pipeline().fireUserEventTriggered(PlayerHandler.TICK));
            }
            listener.close().sync();
            players.close().await();
            System.out.print(hub.metrics());
        } finally {
            threads.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        }
    }

    private static ServerBootstrap bootstrap(
            EventLoopGroup threads, Hub hub, LongSupplier clock, ChannelGroup players) {
        ChannelInitializer<Channel> initializer = new ChannelInitializer<Channel>() {
            @Override
            protected void initChannel(Channel channel) {
                players.add(channel);
                channel.pipeline().addLast(new PlayerHandler(hub, clock));
            }
        };
        return new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(initializer);
    }
}
