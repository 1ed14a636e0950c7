// Turns the layouts that users write into the same sources that are built in.
import type { ColumnRef, Mapping } from '../../files/mapping/mapping.js';
import type { Layout, Money } from '../layouts/layout.js';
import { orderRules, totalCell } from '../layouts/shop-orders.js';
import type { SourceDefinition } from '../layouts/source.js';
import { columnAt, moneyAt, neededBy, neededFor, withoutAbsent } from './fields.js';
import { columnsOf, type LayoutFile, processorOf, rulesOf, SIGNS, type StateName, subjectOf } from './layout-file.js';
import { moneyRules } from './money-rows.js';
import { anyWord, holdingWord, TestedCells } from './tests.js';

type Rules = Pick<Layout, 'cells' | 'fields' | 'kinds'> & Partial<Layout>;

function ordersRules(file: LayoutFile, tested: TestedCells): Rules {
  const { columns, states = {} } = file;
  const at = (field: string): ColumnRef | undefined => columnAt(columns, field);
  const inState = (name: StateName) => (states[name] ? [tested.when(states[name])] : []);
  const total = moneyAt(columns, 'total') as Money;
  const tax = moneyAt(columns, 'tax');
  const paymentId = at('paymentId');
  const rules = orderRules({
    id: at('id') as ColumnRef,
    postedAt: at('date') as ColumnRef,
    total,
    refunded: moneyAt(columns, 'refunded'),
    cancelledAt: at('cancelled'),
    laterTimes: [at('updated') ?? []].flat(),
    isCancelled: inState('cancelled'),
    isAbandoned: inState('abandoned'),
    fields: withoutAbsent({
      paymentNames: paymentId === undefined ? undefined : [paymentId],
      tax: tax && [tax],
      payerEmail: at('email'),
      payerName: at('name'),
      paymentMethod: at('paymentMethod'),
    }),
  });
  const awaitsPayment = inState('awaiting payment');
  const kinds = rulesOf(file).flatMap((rule) => {
    const when = { ...tested.when(rule.when), ...(rule.sign && { sign: [SIGNS[rule.sign]] }) };
    if (rule.are === 'ignored') return [{ kind: 'memo' as const, when }];
    return rules.kinds.map((each) => ({ ...each, when: { ...each.when, ...when } }));
  });
  // A cancellation holds while the order's type stays the same, so there must be one.
  const type = at('status') ?? tested.typeColumn ?? { value: 'order' };
  const cells = withoutAbsent({
    type,
    gateway: at('paymentMethod'),
    cancelledAt: at('cancelled'),
    ...totalCell(total),
  });
  return { ...rules, kinds, cells, awaitsPayment, namesOwnOrders: true };
}

function statementRules(file: LayoutFile, tested: TestedCells): Rules {
  const where = rulesOf(file)[0]?.when;
  tested.when(where);
  const { timezone, dateOrder, decimalMark, sheet } = file;
  const columns = file.columns as NonNullable<Mapping['columns']>;
  const statement = withoutAbsent({ columns, where, timezone, dateOrder, decimalMark, sheet });
  return { cells: {}, fields: {}, kinds: [], statement };
}

const RULES_BY_SUBJECT = { orders: ordersRules, 'bank lines': statementRules, money: moneyRules };

const distinct = (refs: ColumnRef[]): ColumnRef[] => [
  ...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values(),
];

/** `report` tells it apart from the source's other layouts. */
export function compileLayout(file: LayoutFile, report: string): Layout {
  const tested = new TestedCells(file.columns);
  const rules = RULES_BY_SUBJECT[subjectOf(file)](file, tested);
  const used = [
    ...[{ are: 'ignored' as const }, ...rulesOf(file)].flatMap((rule) => neededFor(columnsOf(file, rule))),
    ...Object.values(tested.cells).flatMap(neededBy),
  ];
  const needs = distinct([...(file.header ?? []), ...used]);
  const { encoding, timezone: inputTimezone, dateOrder, decimalMark, sheet } = file;
  return {
    ...rules,
    cells: { ...rules.cells, ...tested.cells },
    report,
    title: `a file in your layout "${file.name}"`,
    processor: processorOf(file.name),
    precedence: 0,
    isRounded: file.round === true,
    ...(file.minorUnits && { exponents: {} }),
    header: file.header ?? needs,
    needs,
    remedy: `Correct the file, or the column's name in the layout "${file.name}".`,
    reading: withoutAbsent({ encoding, inputTimezone, dateOrder, decimalMark, sheet }),
  };
}

/** One source for each name. */
export function compileSources(files: readonly LayoutFile[]): SourceDefinition[] {
  return [...new Set(files.map(({ name }) => processorOf(name)))].map((processor) => {
    const own = files.filter(({ name }) => processorOf(name) === processor);
    const withMoney = own.filter((file) => subjectOf(file) === 'money');
    return {
      processor,
      name: own[0]?.name ?? processor,
      layouts: own.map((file, index) => compileLayout(file, `own:${processor}:${index + 1}`)),
      ...(withMoney.length > 0 && {
        asGateway: holdingWord(withMoney.flatMap(({ name, inShop }) => inShop ?? name)),
        asSender: anyWord(withMoney.flatMap(({ name, atBank }) => atBank ?? name)),
      }),
    };
  });
}
