export const MAX_BODY_MIB = 2;

export interface HttpResponse {
  status: number;
  body: string;
  retryAfter: string | undefined;
  location: string | undefined;
}

/** Plain data, since it passes between bundles, which share neither classes nor remembered secrets. */
export type Outcome =
  | {kind: 'reply'; text: string}
  | {kind: 'declined'; text: string}
  | {kind: 'cut_short'}
  | {kind: 'too_large'}
  | {kind: 'no_response'; cause: string}
  /** An error, or something that is not the provider's format. */
  | ({kind: 'response'} & HttpResponse);
