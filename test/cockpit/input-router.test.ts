import {EventEmitter} from 'node:events';
import {uiStore} from '../../hooks/stores/ui.ts';
import {routeInput} from '../../src/cockpit/input-router.ts';

test("keys that arrive with the one that lends the terminal are not taken for the cockpit's", () => {
  const [stdin, terminal, heard] = [new EventEmitter(), {isLent: false}, []];
  function press({name}) {
    heard.push(name);
    terminal.isLent = name === 's';
  }
  uiStore.setState({dialog: {kind: 'menu', press}});
  routeInput(stdin, terminal, {expectAnswer: () => undefined}, new AbortController().signal);

  stdin.emit('data', 'jsls\r');
  terminal.isLent = false;
  stdin.emit('data', 'k');
  expect(heard).toEqual(['j', 's', 'k']);
});
