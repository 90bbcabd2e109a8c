// Lines and bars are drawn as shapes, and words are put in their columns, so that the font does not matter.
const [WIDTH, HEIGHT, MARGIN] = [8, 18, 12];
const [PAPER, INK, FAINT] = ['#16181d', '#d7dae0', '#828997'];
const COLOURS = { 31: '#ef6b73', 32: '#8fc979', 33: '#e9c46a', 35: '#c792ea', 36: '#5ccfe6' };
const BARS = ' ▏▎▍▌▋▊▉█';
const CORNERS = { '╭┏': [1, 1], '╮┓': [-1, 1], '╰┗': [1, -1], '╯┛': [-1, -1] };
const PIECES = /\x1b\[([\d;]*)m|─+|━+|█+|[▉-▏]|[│┃╭╮╰╯┏┓┗┛]| +|[^\x1b ─-▏]+(?: [^\x1b ─-▏]+)*/g;

/** Lines of one-column characters with colour codes, as `tmux capture-pane -e` prints them. */
export function screenToSvg(lines, columns) {
  const shapes = [];
  const strokes = new Map();
  let style = {};
  for (const [row, line] of lines.entries()) {
    let x = 0;
    const y = row * HEIGHT;
    for (const [piece, codes] of line.matchAll(PIECES)) {
      if (codes !== undefined) {
        style = codes.split(';').map(Number).reduce(restyled, style);
        continue;
      }
      const width = [...piece].length * WIDTH;
      const colour = style.colour ?? (style.isDim ? FAINT : INK);
      const path = pathOf(piece, x, y, width);
      const pen = `stroke="${style.isDim ? '#4b5263' : colour}" stroke-width="${/[━┃┏┓┗┛]/.test(piece) ? 2 : 1}"`;
      if (style.isInverse) shapes.push(rect(x, y, width + 0.5, HEIGHT, colour));
      if (path) strokes.set(pen, (strokes.get(pen) ?? '') + path);
      else if (BARS.indexOf(piece[0]) > 0)
        shapes.push(rect(x, y + 3, (width * BARS.indexOf(piece[0])) / 8, HEIGHT - 6, colour));
      else if (piece.trim())
        shapes.push(text(piece, x, y, width, style.isInverse ? PAPER : colour, style.isBold));
      x += width;
    }
  }
  const [width, height] = [columns * WIDTH + 2 * MARGIN, lines.length * HEIGHT + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="13.3">`,
    '<title>mcptap tui</title>',
    `<rect width="${width}" height="${height}" rx="8" fill="${PAPER}"/>`,
    `<g transform="translate(${MARGIN} ${MARGIN})">`,
    ...[...strokes].map(([pen, path]) => `<path fill="none" ${pen} d="${path}"/>`),
    ...shapes,
    '</g></svg>\n',
  ].join('\n');
}

function restyled(style, code) {
  const changes = { 1: { isBold: true }, 2: { isDim: true }, 7: { isInverse: true } };
  if (code === 0) return {};
  return code >= 30 && code <= 39 ? { ...style, colour: COLOURS[code] } : { ...style, ...changes[code] };
}

function pathOf(piece, x, y, width) {
  const [middle, centre] = [x + WIDTH / 2, y + HEIGHT / 2];
  if (/^[─━]/.test(piece)) return `M${x} ${centre}h${width}`;
  if (/^[│┃]/.test(piece)) return `M${middle} ${y}v${HEIGHT}`;
  const [, [across, down] = []] = Object.entries(CORNERS).find(([corners]) => corners.includes(piece)) ?? [];
  return across && `M${middle + (across * WIDTH) / 2} ${centre}H${middle}v${(down * HEIGHT) / 2}`;
}

function rect(x, y, width, height, fill) {
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;
}

function text(words, x, y, width, fill, isBold) {
  const escaped = words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x}" y="${y + 13.5}" textLength="${width}" fill="${fill}"${isBold ? ' font-weight="bold"' : ''}>${escaped}</text>`;
}
