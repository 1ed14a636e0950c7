// Words that tell what the number beside them is, or that are no part of a name. Texts are hashed, so these are too.
// They are written in lower case and without accents.
import { hashOf } from '../../../../sources/hashed-text.js';

const hashes = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/).map(hashOf));

const numbersFrom = (first: number, last: number): ReadonlySet<string> =>
  new Set(Array.from({ length: last - first + 1 }, (_, index) => hashOf(String(first + index))));

export const ORDER_WORDS = hashes(`
  order orders ord orderno ordernr ordernumber orderid invoice invoices inv ref reference receipt booking
  bestellung bestellungen best bestell bestellnr bestellnummer auftrag auftragsnr auftragsnummer referenz
  rechnung rechnungen rechnungsnr rechnungsnummer rechn rg re beleg
  bestelling bestellingen bestelnr bestelnummer ordernummer factuur factuurnr factuurnummer kenmerk
  commande commandes cde cmd facture fact pedido pedidos factura fatura encomenda referencia ordine ordini fattura rif
  ordre ordrenr ordrenummer bestilling bestallning faktura tilaus tilausnumero lasku
  zamowienie zamowienia zam objednavka objednavky rendeles comanda siparis заказ замовлення счет 注文 注文番号 订单 订单号 주문`);

export const REFUND_WORDS = hashes(`
  refund refunded reimbursement erstattung ruckerstattung ruckzahlung ruckuberweisung retoure widerruf
  terugbetaling restitutie remboursement rimborso reembolso devolucion aterbetalning refusion zwrot`);

/** They stand between a label and its number, as in "customer no. 5", and say nothing of what is numbered. */
export const NUMBER_WORDS = hashes('no nr n num number nummer numero numer nro id nº cislo номер');

/** The next number is somebody's or something's own, and no order's. */
export const OTHER_LABELS = hashes(`
  customer cust custno customerno client member membership debtor policy contract vat tax zip postcode postal box
  flat apt apartment unit suite lot room fy check cheque chk chq conf trace ending po mandate
  scheck mandat mandatsreferenz mref
  kunde kunden kd kdnr knr kundennr kundennummer debitor mitglied mitgliedsnr vertrag plz postfach ust steuernr
  klant klantnr klantnummer debiteur debiteurnr debiteurnummer lid lidnr postbus btw
  cliente socio adherent cp cap kund kundnr kundnummer kundenr asiakas asiakasnumero klient klienta
  zakaznik zakaznika musteri клиент клиента договор договору 顧客番号 会員番号 客户编号 고객번호`);

/** A number follows that is written in several groups, so it is not clear where it ends. */
export const LABELS_OF_GROUPS = hashes(`
  tel telephone phone ph mob mobile cell fax telefon telefoon telefono tlf handy iban account acct konto rekening compte`);

export const CURRENCY_WORDS = hashes('eur euro gbp usd chf cad aud nzd sek nok dkk pln czk huf brl jpy kr');

export const MONTH_WORDS = hashes(`
  january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec januar februar marz mai juni juli oktober okt dezember dez
  januari februari maart mei augustus janvier fevrier mars avril juin juillet aout septembre octobre novembre decembre
  enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
  gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre`);

export const STREET_WORDS = hashes(`
  street st road rd avenue ave av lane drive close way boulevard blvd strasse str weg platz gasse allee straat laan
  rue chemin calle avenida plaza via viale piazza corso rua ul ulica`);

/** They join two numbers of a list. */
export const AND_WORDS = hashes('and und u en et y e og och ja i a');

const THANKS = hashes('thanks thank thx danke vielen bedankt dank merci gracias grazie obrigado tack takk tak kiitos');
const LINKING_WORDS = hashes('of from for dated part vom von fur van voor du pour del');

/** They often follow an order's number, and are no town. */
export const WORDS_AFTER_NUMBERS: ReadonlySet<string> = new Set(
  [AND_WORDS, THANKS, LINKING_WORDS, ORDER_WORDS, OTHER_LABELS, LABELS_OF_GROUPS, CURRENCY_WORDS, MONTH_WORDS].flatMap(
    (words) => [...words],
  ),
);

/** Many unrelated companies have these in their names. */
export const LEGAL_FORMS = hashes(`
  ltd limited llc llp inc incorporated corp corporation co company plc pty pte gmbh mbh ug ag kg ohg gbr ek ev
  bv nv vof bvba sa sas sasu sarl eurl srl spa snc sl slu lda ltda ab oy as aps sp zoo sro kft doo ооо ип тов 株式会社`);

/** They stand before or after a name, and tell nobody apart. */
export const TITLES = hashes('the mr mrs ms miss dr prof jr sr ii iii herr herrn frau mme mlle dhr mevr mw sra');

export const YEARS = numbersFrom(1990, 2059);
export const DAYS_OF_MONTH = numbersFrom(1, 31);
export const MONTHS = numbersFrom(1, 12);
