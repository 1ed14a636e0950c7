import type { DuckDBBlobValue, DuckDBType, DuckDBValue } from '@duckdb/node-api';
import type { Session } from '../../tables/session.js';
import { type Sql, sql } from '../../tables/sql.js';
import { hashInt, hashLong, hashString, NULL_HASH } from './spark-hash.js';

/** Spark's `hash()` of a row's `id`, which is text, read as its `id_type`. A row without an id has no type. */
export const idHash: Sql = sql`
  CASE WHEN id_type IS NULL THEN ${NULL_HASH}
    WHEN id_type = 'int' THEN hash_int(id::INTEGER)
    WHEN id_type = 'long' THEN hash_long(id::BIGINT)
    ELSE hash_string(encode(id)) END`;

/** `total × part / whole`, rounded half up. The product can pass DuckDB's 128 bits, so it is taken in `bigint`. */
export const roundedShare = (total: Sql, part: Sql, whole: Sql): Sql => sql`rounded_share(${total}, ${part}, ${whole})`;

/** Lets the session's queries use `idHash` and `roundedShare`. */
export async function addFunctions(session: Session): Promise<void> {
  const { BIGINT, BLOB, DuckDBScalarFunction, HUGEINT, INTEGER } = await import('@duckdb/node-api');
  const connection = await session.connection();

  function add<Values extends DuckDBValue[]>(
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
          output.setItem(row, compute(...(columns.map((column) => column.getItem(row)) as Values)));
        }
        output.flush();
      },
    });
    connection.registerScalarFunction(scalar);
  }

  add('hash_int', [INTEGER], INTEGER, hashInt);
  add('hash_long', [BIGINT], INTEGER, hashLong);
  add('hash_string', [BLOB], INTEGER, ({ bytes }: DuckDBBlobValue) => hashString(bytes));
  add('rounded_share', [HUGEINT, HUGEINT, HUGEINT], HUGEINT, (total: bigint, part: bigint, whole: bigint) => {
    return (2n * total * part + whole) / (2n * whole);
  });
}
