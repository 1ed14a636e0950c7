import type { DuckDBType, DuckDBValue, DuckDBVector, DuckDBScalarFunction as ScalarFunction } from '@duckdb/node-api';
import { loadDuckDb } from '../../duckdb/duckdb.js';
import type { Session } from '../../duckdb/session.js';
import { hashInt, hashLong, hashString } from '../rules/spark-hash.js';

/** Lets the session's queries use `idHash` and `roundedShare`. */
export async function addFunctions(session: Session): Promise<void> {
  const { BIGINT, BLOB, DuckDBBlobVector, DuckDBScalarFunction, HUGEINT, INTEGER } = loadDuckDb();
  const scalars: ScalarFunction[] = [];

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
    scalars.push(scalar);
  }

  add('hash_int', [INTEGER], INTEGER, hashInt);
  add('hash_long', [BIGINT], INTEGER, hashLong);
  add('hash_string', [BLOB, BLOB, BLOB], INTEGER, (...parts: Uint8Array[]) => hashString(parts));
  add('rounded_share', [HUGEINT, HUGEINT, HUGEINT], HUGEINT, (total: bigint, part: bigint, whole: bigint) => {
    return (2n * total * part + whole) / (2n * whole);
  });
  await session.withConnection(async (connection) => {
    for (const scalar of scalars) connection.registerScalarFunction(scalar);
  });
}
