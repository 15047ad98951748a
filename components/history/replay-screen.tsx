import {useStore} from 'zustand';
import {clockTime} from '../../daemon-client/text.ts';
import type {Player} from '../../hooks/history/player.ts';
import {cornerIn, pan, replayStore} from '../../hooks/history/replay.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {crop, span, toRow} from '../../hooks/screen/cells.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {bar, spread} from '../kit/bar.ts';
import {Region} from '../kit/region.tsx';

/** The heading, the progress bar and the footer. */
const BARS = 3;
const GLYPHS = {playing: '►', paused: '‖', ended: '■'};

const heading = bar([replayStore], (width, theme) => {
  const {player} = replayStore.getState();
  if (!player) return [];
  const rule = (text: string) => span(text, theme.border);
  const left = toRow(
    rule('─ '),
    span(`Replay of ${player.name} `, theme.strong),
    span(`${about(player, width)} `, theme.muted),
  );
  const {at} = player.frame;
  const right = toRow(
    span(` ${new Date(at).toDateString().slice(4, 10)} ${clockTime(new Date(at).toISOString())} `),
    rule('─'),
  );
  return spread([{row: left}], [{row: right}], width, toRow(rule('─'))[0]);
});

function about({recording, frame}: Player, width: number): string {
  const isCropped = frame.columns > width || frame.rows > uiStore.getState().size.height - BARS;
  const facts =
    recording.source === 'terminal' ? [`run ${frame.run}`, `${frame.columns}x${frame.rows}`] : ['transcript'];
  return [...facts, ...(recording.lacksStart ? ['start dropped'] : []), ...(isCropped ? ['hjkl shows more'] : [])].join(
    ' · ',
  );
}

const screen: Source = {
  watches: [replayStore],
  paint(size) {
    const {x, y} = cornerIn(size);
    const rows = replayStore.getState().player?.rows.slice(y, y + size.height) ?? [];
    return {rows: x === 0 ? rows : rows.map((row) => crop(row, x, size.width))};
  },
  onMouse: (mouse) => (wheelLines(mouse) === 0 ? undefined : pan(0, wheelLines(mouse))),
};

/** Where the track was last painted. */
let track = {from: 0, width: 1};

const progress: Source = {
  watches: [replayStore, themeStore],
  paint({width}) {
    const [{player}, theme] = [replayStore.getState(), themeStore.getState()];
    if (!player) return {rows: []};
    const {status, time, length, speed, skipsIdle} = player;
    const left = toRow(
      span(` ${GLYPHS[status]} ${status.padEnd(7)} `, theme.accent),
      span(`${minutes(time)} / ${minutes(length)} `),
    );
    const right = toRow(span(` ${speed}x `), span(`idle ${skipsIdle ? 'skipped' : 'kept'} `, theme.muted));
    track = {from: left.length, width: Math.max(1, width - left.length - right.length)};
    const done = length > 0 ? Math.round((track.width * time) / length) : track.width;
    const line = toRow(span('━'.repeat(done), theme.accent), span('─'.repeat(track.width - done), theme.border));
    return {rows: [[...left, ...line, ...right]]};
  },
  onMouse({action, x}) {
    const {player} = replayStore.getState();
    const share = (x - track.from + 0.5) / track.width;
    if (player && ['press', 'drag'].includes(action) && share >= 0 && share <= 1) player.seek(share * player.length);
  },
};

function minutes(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** It covers all but the footer, since a recording needs the room of a whole terminal. */
export function ReplayScreen() {
  const {width, height} = useStore(uiStore, ({size}) => size);
  return (
    <Region opaque flexDirection="column" flexShrink={0} marginTop={-1} width={width} height={height - 1}>
      <Region source={heading} height={1} />
      <Region source={screen} flexGrow={1} />
      <Region source={progress} height={1} />
    </Region>
  );
}
