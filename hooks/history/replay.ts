import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {loadRecording} from '../../daemon-client/replay/recording.ts';
import {whileWaiting} from '../dialogs/menu.ts';
import {LEAVE_KEYS, nameOf, type Typed} from '../input/input.ts';
import type {Point, Size} from '../screen/area.ts';
import {surroundings} from '../stores/surroundings.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';
import type {Player, Showing} from './player.ts';

const SIDEWAYS = 8;

interface Replay {
  player: Player | undefined;
  /** Of a screen that is larger than the room for it, the corner that is shown. Until it is moved, it follows the text. */
  corner: Point | undefined;
}

export const replayStore = createStore<Replay>(() => ({player: undefined, corner: undefined}));

let room: Size = {width: 80, height: 21};

export async function replayAgent({id, name}: Agent): Promise<void> {
  const loading = Promise.all([loadRecording(surroundings.daemon, id), import('./player.ts')]);
  await whileWaiting(`Replay ${name}`, loading, ([recording, {Player}]) =>
    open(Player, {name, recording}, closeDialog),
  );
}

/** For `caco agent replay`, which ends with the player. */
export async function replayAlone(showing: Showing): Promise<void> {
  open((await import('./player.ts')).Player, showing, surroundings.quit);
}

/** The emulator is loaded only when something is played, so the player's class is handed in. */
function open(PlayerClass: typeof Player, showing: Showing, onClose: () => void): void {
  const player = new PlayerClass(showing, () => replayStore.setState({}));
  function press(input: Typed): void {
    const name = nameOf(input);
    if (!CLOSING_KEYS.includes(name)) return replayKeys.find(({keys}) => keys.includes(name))?.run?.(player, name);
    player.close();
    onClose();
    replayStore.setState({player: undefined});
  }
  replayStore.setState({player, corner: undefined});
  uiStore.setState({dialog: {kind: 'replay', press}});
  player.play();
}

/** The top left corner of what fits in this room. */
export function cornerIn(size: Size): Point {
  room = size;
  const {player, corner} = replayStore.getState();
  const rows = player?.rows ?? [];
  const used = rows.findLastIndex((row) => row.some(({text}) => text !== ' ')) + 1;
  const within = (wanted: number, most: number) => Math.max(0, Math.min(wanted, most));
  return {
    x: within(corner?.x ?? 0, (rows[0]?.length ?? 0) - size.width),
    y: within(corner?.y ?? used - size.height, rows.length - size.height),
  };
}

export function pan(columns: number, rows: number): void {
  const {x, y} = cornerIn(room);
  replayStore.setState({corner: {x: x + columns, y: y + rows}});
}

const CLOSING_KEYS = ['q', 'esc', 'ctrl+c', ...LEAVE_KEYS];
const seekBy = (seconds: number) => (player: Player) => player.seek(player.time + 1000 * seconds);

/** These keys are fixed. */
export const replayKeys: {keys: string[]; summary: string; run?: (player: Player, key: string) => void}[] = [
  {
    keys: ['space'],
    summary: 'Pause or play',
    run: (player) => (player.status === 'playing' ? player.pause() : player.play()),
  },
  {keys: ['right'], summary: 'Go 5 seconds on', run: seekBy(5)},
  {keys: ['left'], summary: 'Go 5 seconds back', run: seekBy(-5)},
  {keys: ['pagedown', ']'], summary: 'Go a minute on', run: seekBy(60)},
  {keys: ['pageup', '['], summary: 'Go a minute back', run: seekBy(-60)},
  {keys: ['g', 'home'], summary: 'Go to the start', run: seekBy(-Infinity)},
  {keys: ['G', 'end'], summary: 'Go to the end', run: seekBy(Infinity)},
  {
    keys: [...'0123456789'],
    summary: 'Go to that tenth, 0 to 9',
    run: (player, key) => player.seek((Number(key) / 10) * player.length),
  },
  {keys: ['.'], summary: 'Pause, and step on', run: (player) => player.step(1)},
  {keys: [','], summary: 'Pause, and step back', run: (player) => player.step(-1)},
  {keys: ['+', '='], summary: 'Play faster', run: (player) => player.changeSpeed(1)},
  {keys: ['-'], summary: 'Play slower', run: (player) => player.changeSpeed(-1)},
  {keys: ['i'], summary: 'Skip idle time, or keep it', run: (player) => player.toggleIdle()},
  {keys: ['j', 'down'], summary: 'Look down a larger screen', run: () => pan(0, 1)},
  {keys: ['k', 'up'], summary: 'Look up', run: () => pan(0, -1)},
  {keys: ['h'], summary: 'Look left', run: () => pan(-SIDEWAYS, 0)},
  {keys: ['l'], summary: 'Look right', run: () => pan(SIDEWAYS, 0)},
  {keys: CLOSING_KEYS, summary: 'Leave'},
];

export const REPLAY_HINTS = {
  space: 'pause',
  '←→': 'seek',
  '+-': 'speed',
  i: 'idle time',
  q: 'leave',
  ',.': 'step',
  '0-9': 'jump',
  hjkl: 'look',
};
