-- Ids are only compared for equality, which needs no language's sort order.
create index sluice_message_sender on sluice_message (sender_id text_pattern_ops)
  where sender_id is not null;

-- Room for the delivered version of each row, which then needs no new entry in any index.
alter table sluice_message set (fillfactor = 55);
