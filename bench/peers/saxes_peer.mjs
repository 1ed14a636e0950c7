// Usage: node saxes_peer.mjs FILE
// Streams a camt file and prints the sum of its entries. npm's camt parsers need the whole file as one string.
import { createReadStream } from 'node:fs';
import { SaxesParser } from 'saxes';

const parser = new SaxesParser();
const path = [];
let [text, minor, sum] = ['', 0, 0];
parser.on('opentag', ({ name }) => path.push(name));
parser.on('text', (content) => {
  text = content;
});
parser.on('closetag', () => {
  const name = path.pop();
  if (path.at(-1) !== 'Ntry') return;
  if (name === 'Amt') minor = Number(text.replace('.', ''));
  if (name === 'CdtDbtInd') sum += text === 'DBIT' ? -minor : minor;
});
for await (const chunk of createReadStream(process.argv[2], 'utf8')) parser.write(chunk);
parser.close();
console.log(sum);
