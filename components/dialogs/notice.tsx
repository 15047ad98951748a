import {useMemo} from 'react';
import {paragraph, span, toRow} from '../../hooks/screen/cells.ts';
import type {Notice} from '../../hooks/stores/notice.ts';
import {useTheme} from '../../hooks/stores/theme.ts';
import {Region} from '../kit/region.tsx';

const MAX_LINES = 6;
const LOOKS = {news: ['›', 'accent'], warning: ['!', 'warning'], error: ['✗', 'bad']} as const;

export function NoticeLines({notice: {tone, text}, width}: {notice: Notice; width: number}) {
  const theme = useTheme();
  const {source, height} = useMemo(() => {
    const [glyph, role] = LOOKS[tone];
    const lines = paragraph(text.slice(0, MAX_LINES * width), width - 4, theme[role]).slice(0, MAX_LINES);
    const rows = lines.map((line, y) => [...toRow(span(y === 0 ? ` ${glyph} ` : '   ', theme[role])), ...line]);
    return {source: {watches: [], paint: () => ({rows})}, height: rows.length};
  }, [tone, text, width, theme]);
  return <Region source={source} height={height} flexShrink={0} />;
}
