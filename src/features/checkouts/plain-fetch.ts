/** Fetches what is named and nothing else: no tags, no submodules and no FETCH_HEAD. */
export const PLAIN_FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];
