import {createInterface} from 'node:readline';
import {HEADLESS} from './terminal.js';

const WHOLE_PASTE = /^\x1b\[200~([^\x1b]*)\x1b\[201~$/;

/** The socket behind `herdr terminal`. Only the stand-in's own command uses it, so it speaks JSON and not bincode. */
export function serveViewers(session) {
  const controllers = new Map();

  function show(connection, {target, isController, takesOver, size}) {
    const send = (message) => connection.writable && connection.write(`${JSON.stringify(message)}\n`);
    const close = (reason) => void (send({type: 'terminal.closed', reason}) && connection.end());
    const terminal = session.panes.find((pane) => pane.terminal.id === target)?.terminal;
    if (!terminal) return close(`terminal attach failed: terminal ${target} not found`);
    if (isController) {
      if (controllers.has(terminal) && !takesOver) {
        return close(
          `terminal attach failed: terminal ${target} already has an attached client; retry with --takeover`,
        );
      }
      controllers.get(terminal)?.('terminal attach taken over');
      controllers.set(terminal, close);
      terminal.resize(size);
    }

    let seq = 0;
    const draw = () => {
      const bytes = Buffer.from(terminal.frame(size)).toString('base64');
      send({
        type: 'terminal.frame',
        seq: seq++,
        encoding: 'ansi',
        width: size.cols,
        height: size.rows,
        full: true,
        bytes,
      });
    };
    const exited = () => close(`terminal ${target} exited`);
    terminal.on('drawn', draw).on('exited', exited);
    connection.on('close', () => {
      terminal.off('drawn', draw).off('exited', exited);
      if (controllers.get(terminal) !== close) return;
      controllers.delete(terminal);
      terminal.resize(HEADLESS);
    });
    draw();

    return ({type, text, cols, rows}) => {
      if (controllers.get(terminal) !== close) return;
      if (type === 'terminal.release') return close('detached');
      if (type === 'terminal.resize') return void (terminal.resize((size = {cols, rows})), draw());
      const [, pasted] = WHOLE_PASTE.exec(text) ?? [];
      return pasted === undefined ? terminal.type(text) : terminal.paste(pasted);
    };
  }

  return (connection) => {
    let take = (hello) => (take = show(connection, hello) ?? (() => undefined));
    createInterface({input: connection})
      .on('line', (line) => take(JSON.parse(line)))
      .on('error', () => undefined);
    connection.on('error', () => undefined);
  };
}
