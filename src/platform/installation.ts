import {join} from 'node:path';

/** Given to every bundle by bin/load-bundle.cjs. */
declare const cacoBundle: {build: {version: string; id: string}; folder: string; launcher: string};

export const build = cacoBundle.build;

/** The command that runs this installation's `caco`, whatever PATH holds. */
export const cacoCommand: readonly [string, string] = [process.execPath, cacoBundle.launcher];

export const piExtensionPath = join(cacoBundle.folder, 'pi-extension.js');
