# SumUp's transactions report, from an account that is set to German. Its headings have changed over time.
name: SumUp
rows:
  # Cash goes into the till, and SumUp pays none of it out.
  - are: ignored
    when: { Zahlungsmethode: CASH }
  # A card payment has two rows with one id: the sale, and a later "Auszahlung" that says which payout it is in.
  - are: payments
    when: { type: [Umsatz, Zahlung, Auszahlung] }
columns:
  id: { first: [Transaktions-ID, Transaktionscode] }
  type: { first: [Transaktionsart, Zahlungsart] }
  order: Referenz
  date: { first: [Datum, Zeitstempel] }
  updated: { first: [Datum, Zeitstempel] }
  currency: { value: EUR } # The report names none, so put your account's here.
  gross: { first: [Betrag inkl. MwSt., Betrag] }
  fee: { first: [Gebühr, Gebührenbetrag] }
  batch: Auszahlungs-ID
  payoutDate: Auszahlungsdatum
  text: Beschreibung
states:
  completed: { Status: [Erfolgreich, Gezahlt, Geplant] }
  failed: { Status: Fehlgeschlagen }
  cancelled: { Status: Abgebrochen }
timezone: Europe/Berlin
