import {createStore} from 'zustand/vanilla';
import {fleetStore} from './fleet.ts';
import {uiStore} from './ui.ts';

/** An age counts in seconds for its first minute, and then in minutes. */
const LIVELY_MS = 61_000;
const QUIET_GAP_MS = 4500;

/** For whatever shows an age or a countdown. It changes once a second, and less often in a fleet that has long been quiet. */
export const clockStore = createStore(() => ({now: Date.now()}));

export function startClock(): void {
  let changedAt = performance.now();
  const noteChange = () => (changedAt = performance.now());
  uiStore.subscribe(noteChange);
  fleetStore.subscribe(({cluster}, before) => cluster === before.cluster && noteChange());
  setInterval(() => {
    const isQuiet = performance.now() - changedAt > LIVELY_MS && uiStore.getState().view === 'agents';
    if (!isQuiet || Math.abs(Date.now() - clockStore.getState().now) > QUIET_GAP_MS)
      clockStore.setState({now: Date.now()});
  }, 1000).unref();
}
