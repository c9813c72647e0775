/** What a `Connection` needs of a socket. */

/** The part of `WebSocket` that browsers, Node.js and Cocos Creator all have. */
export interface Socket {
  binaryType: string;
  onopen: ((event: never) => unknown) | null;
  onmessage: ((event: never) => unknown) | null;
  onerror: ((event: never) => unknown) | null;
  onclose: ((event: never) => unknown) | null;
  send(data: ArrayBuffer): void;
  close(): void;
}

/** The part of what `wx.connectSocket` returns that is needed. */
export interface SocketTask {
  onOpen(listener: () => void): void;
  onMessage(listener: (message: { data: string | ArrayBuffer }) => void): void;
  onError(listener: () => void): void;
  onClose(listener: () => void): void;
  send(message: { data: ArrayBuffer }): void;
  close(options: object): void;
}

/** For a mini-game that has no `WebSocket`: `fromSocketTask(wx.connectSocket({ url }))`. */
export function fromSocketTask(task: SocketTask): Socket {
  const socket: Socket = {
    binaryType: "arraybuffer",
    onopen: null,
    onmessage: null,
    onerror: null,
    onclose: null,
    send: (data) => {
      task.send({ data });
    },
    close: () => {
      task.close({});
    },
  };
  const forward = (handler: "onopen" | "onmessage" | "onerror" | "onclose") => (event?: unknown) =>
    void socket[handler]?.(event as never);
  task.onOpen(forward("onopen"));
  task.onMessage(forward("onmessage"));
  task.onError(forward("onerror"));
  task.onClose(forward("onclose"));
  return socket;
}
