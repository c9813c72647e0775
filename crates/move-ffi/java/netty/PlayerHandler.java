import dev.surefoot.Connection;
import dev.surefoot.Hub;
import dev.surefoot.SendBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.function.LongSupplier;

/** Joins one socket to its {@link Connection}. Netty calls it on one thread at a time, as a connection needs. */
final class PlayerHandler extends SimpleChannelInboundHandler<ByteBuf> {
    /** Is fired at each channel after a tick. */
    static final Object TICK = new Object();

    private final Hub hub;
    private final LongSupplier clock;
    private final SendBuffer outgoing = new SendBuffer();
    private Connection connection;

    PlayerHandler(Hub hub, LongSupplier clock) {
        this.hub = hub;
        this.clock = clock;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        connection = hub.connect(clock.getAsLong());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        connection.handleBytes(clock.getAsLong(), bytes.nioBuffer());
        // The answer to a ping must not wait for a tick.
        send(context);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event == TICK && connection != null) {
            connection.advanceTo(clock.getAsLong());
            send(context);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        System.err.println("a connection failed: " + cause);
        context.close();
    }

    private void send(ChannelHandlerContext context) {
        boolean hasEnded = connection.goodbye().isPresent();
        // Bytes that the socket has no room for stay with the connection, which drops a client that never reads.
        if (context.channel().isWritable()) {
            connection.takeBytes(outgoing);
            if (outgoing.size() > 0) {
                context.writeAndFlush(context.alloc().buffer(outgoing.size()).writeBytes(outgoing.bytes()));
            }
        }
        if (hasEnded) {
            context.close();
        }
    }
}
