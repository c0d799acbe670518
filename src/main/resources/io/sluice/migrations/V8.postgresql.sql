alter table sluice_journal_block alter column content set storage external;
