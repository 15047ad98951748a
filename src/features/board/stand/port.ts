import {once} from 'node:events';
import {connect} from 'node:net';

const PATIENCE_MS = 1000;

/** It connects, since listening on the port to find out would keep it from a server for a moment. */
export async function isListenedOn(port: number): Promise<boolean> {
  const answers = ['127.0.0.1', '::1'].map((host) => {
    const socket = connect({host, port});
    return once(socket, 'connect', {signal: AbortSignal.timeout(PATIENCE_MS)})
      .then(
        () => true,
        () => false,
      )
      .finally(() => socket.destroy());
  });
  return (await Promise.all(answers)).includes(true);
}
