import {createStore} from 'zustand/vanilla';

/** Changes once a second, for whatever shows an age. */
export const clockStore = createStore(() => ({now: Date.now()}));

export function startClock(): void {
  setInterval(() => clockStore.setState({now: Date.now()}), 1000).unref();
}
