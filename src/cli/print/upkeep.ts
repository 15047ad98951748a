import type {Printers} from './result.ts';

export const upkeepPrinters: Printers = {};
