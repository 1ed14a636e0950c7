import type { DuckDBType, DuckDBValue, DuckDBVector } from '@duckdb/node-api';
import { type Sql, sql } from '../../core/sql.js';
import { loadDuckDb } from '../../duckdb/duckdb.js';
import type { Session } from '../../duckdb/session.js';
import { hashInt, hashLong, hashString, NULL_HASH } from './spark-hash.js';

// DuckDB keeps up to 12 bytes in the vector itself. Fetching a longer value costs more than all else in hashing it.
const ID_IN_PARTS = sql`encode(id)[1:12], encode(id)[13:24], encode(id)[25:]`;

/** Spark's `hash()` of a row's `id`, which is text, read as its `id_type`. A row without an id has no type. */
export const idHash: Sql = sql`
  CASE WHEN id_type IS NULL THEN ${NULL_HASH}
    WHEN id_type = 'int' THEN hash_int(id::INTEGER)
    WHEN id_type = 'long' THEN hash_long(id::BIGINT)
    ELSE hash_string(${ID_IN_PARTS}) END`;

/** `total × part / whole`, rounded half up. The product can pass DuckDB's 128 bits, so it is taken in `bigint`. */
export const roundedShare = (total: Sql, part: Sql, whole: Sql): Sql => sql`rounded_share(${total}, ${part}, ${whole})`;

/** Lets the session's queries use `idHash` and `roundedShare`. */
export async function addFunctions(session: Session): Promise<void> {
  const { BIGINT, BLOB, DuckDBBlobVector, DuckDBScalarFunction, HUGEINT, INTEGER } = loadDuckDb();
  const connection = await session.connection();

  // `getItem` would copy a blob's bytes.
  const cellOf = (column: DuckDBVector, row: number): unknown =>
    column instanceof DuckDBBlobVector ? column.getItemBytes(row) : column.getItem(row);

  function add<Values extends unknown[]>(
    name: string,
    parameterTypes: DuckDBType[],
    returnType: DuckDBType,
    compute: (...values: Values) => DuckDBValue,
  ): void {
    const scalar = DuckDBScalarFunction.create({
      name,
      parameterTypes,
      returnType,
      mainFunction: (_info, input, output) => {
        const columns = parameterTypes.map((_type, index) => input.getColumnVector(index));
        const { rowCount } = input;
        for (let row = 0; row < rowCount; row++) {
          output.setItem(row, compute(...(columns.map((column) => cellOf(column, row)) as Values)));
        }
        output.flush();
      },
    });
    connection.registerScalarFunction(scalar);
  }

  add('hash_int', [INTEGER], INTEGER, hashInt);
  add('hash_long', [BIGINT], INTEGER, hashLong);
  add('hash_string', [BLOB, BLOB, BLOB], INTEGER, (...parts: Uint8Array[]) => hashString(parts));
  add('rounded_share', [HUGEINT, HUGEINT, HUGEINT], HUGEINT, (total: bigint, part: bigint, whole: bigint) => {
    return (2n * total * part + whole) / (2n * whole);
  });
}
