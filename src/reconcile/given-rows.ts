// The rows that a program may give in place of a file.

/** A null or an out-of-range value is allowed here, and becomes an exception. */
interface DeliveryFields {
  currency: string | null;
  amount_minor: bigint | number | null;
  /** ISO 8601 text keeps microseconds. */
  posted_at: string | Date | null;
  received_at: string | Date | null;
}

export interface OrderDelivery extends DeliveryFields {
  order_id: string | null;
}

export interface CaptureDelivery extends DeliveryFields {
  capture_id: string | null;
  order_id: string | null;
}

export interface RefundDelivery extends DeliveryFields {
  refund_id: string | null;
  capture_id: string | null;
}
