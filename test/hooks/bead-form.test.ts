import {DaemonClient} from '../../daemon-client/client.ts';
import {nodeTransport} from '../../daemon-client/node-transport.ts';
import {beadFormStore, openBeadForm} from '../../hooks/board/bead-form.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import {noticeStore} from '../../hooks/stores/notice.ts';
import {setSurroundings} from '../../hooks/stores/surroundings.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {until} from '../support/until.ts';

const absentDaemon = new DaemonClient({stateFolder: '/nowhere', transport: nodeTransport});

test('a new bead that is refused after the operator has moved on is still in the form', async () => {
  setSurroundings({daemon: absentDaemon});
  openBeadForm();
  const {press} = uiStore.getState().dialog;
  press({kind: 'paste', text: 'Polish the lens'});
  press({kind: 'key', name: 'enter'});
  uiStore.setState({focus: 'filter'});

  await until('the refusal', () => noticeStore.getState().notice);
  openBeadForm();
  expect(valueOf(beadFormStore.getState().draft.title)).toBe('Polish the lens');
});
