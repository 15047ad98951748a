import type {SharedSet} from '../../suggest/exchange.ts';
import type {Shared} from '../below.ts';
import {question} from '../mesh/question.ts';

/** Reads a node's latest sets whenever it says that they have changed. */
export function shareSuggestions(needs: Pick<Shared, 'log' | 'exchange' | 'mesh' | 'peers'>): void {
  const {log, exchange, peers} = needs;
  const ask = question<object, SharedSet[]>(needs, 'suggestions', () => exchange.offer());
  const read = new Map<string, string>();

  peers.on('forgotten', () => {
    read.clear();
    exchange.giveUpOnAllBut(peers.all().map(({presence}) => presence.name));
  });

  peers.on('heard', ({presence: {name, suggestions: version}}) => {
    if (read.get(name) === version) return;
    read.set(name, version);
    ask(name, {})
      .then((sets) => exchange.take(name, sets))
      .catch((err: unknown) => {
        read.delete(name);
        log.warn({err, node: name}, 'suggestions could not be read');
      });
  });
}
