import { messageOf } from '../../../core/errors.js';
import { literalPath, sql } from '../../../core/sql.js';
import { chunksOf, damaged, type Head, readHead, UTF8_BOM, writeScratch } from '../bytes.js';
import type { Table, TableRequest } from '../model.js';
import { openJsonLines } from './lines.js';

/** A page as Stripe's API gives it, or with its keys sorted. */
const STARTS_LIST = /^(\xEF\xBB\xBF)?\s*\{\s*("object"\s*:\s*"(list|search_result)"|"data"\s*:\s*\[)/;

/** To a caller that does not know such objects, a list is one record like any other. */
export const isJsonList = ({ expects }: TableRequest, head: Head): boolean =>
  expects?.includes('object') === true && STARTS_LIST.test(head.bytes);

/** Reads the objects of one page or several, indented or not, from a copy that has each on a line. */
export async function openJsonList(request: TableRequest, head: Head): Promise<Table> {
  const { session, file } = request;
  const hasBom = head.bytes.startsWith(UTF8_BOM);
  const source = hasBom ? await writeScratch(session, chunksOf(file.path, UTF8_BOM.length)) : file.path;
  const pages = sql`
    SELECT (json ->> 'has_more') = 'true' AS "hasMore",
      if((json ->> 'object') IN ('list', 'search_result') AND json_type(json, 'data') = 'ARRAY',
        json_extract(json, '$.data[*]'), [json])::VARCHAR[] AS objects
    FROM read_json_objects(${literalPath(source)}, format = 'unstructured', compression = 'uncompressed',
      hive_partitioning = false)`;
  let endsEarly = false;
  async function* lines(): AsyncGenerator<string> {
    for await (const batch of session.batches<{ hasMore: boolean | null; objects: string[] }>(pages)) {
      endsEarly = batch.at(-1)?.hasMore === true;
      yield batch.flatMap(({ objects }) => objects.map((object) => `${object.replace(/[\r\n]/g, '')}\n`)).join('');
    }
  }
  const path = await writeScratch(session, lines()).catch((error: unknown) => {
    throw /Malformed JSON|maximum_object_size/.test(messageOf(error))
      ? damaged(file, 'JSON', 'it cannot be parsed')
      : error;
  });
  return {
    ...(await openJsonLines({ ...request, file: { ...file, path } }, readHead(path))),
    how: 'a JSON list, whose objects are counted as its lines',
    notices: endsEarly ? ['the list says "has_more", so check that its next page is among the inputs'] : [],
  };
}
