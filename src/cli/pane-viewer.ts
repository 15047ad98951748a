import {runViewer} from '../platform/hosts/viewer/run-viewer.ts';

/** The cockpit starts this for each pane that it shows from a server other than Caco's own. */
export function entry([, ...words]: readonly string[]): void {
  runViewer(words);
}
