-- The rows of a new store. They are added in the transaction that gives the store its head.

INSERT INTO nucleon_write_lock VALUES (1);
INSERT INTO nucleon_worker VALUES (1, '', 0, FALSE, NULL);
INSERT INTO nucleon_changes VALUES (0, '00000000-0000-0000-0000-000000000000', '', '', NULL);

-- The rules that new security groups start with, until an operator changes them.
INSERT INTO nucleon_records
SELECT 'default_security_group_rule', id, '', concat(
    '{"id":"', id, '","standard":{"project":"",',
    '"description":"Legacy default SG rule for ', direction, ' traffic","tags":[],',
    '"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","revision":0},',
    '"direction":"', direction, '","ethertype":"', ethertype, '","for_default_groups":true,',
    CASE direction WHEN 'ingress' THEN '"names_parent":true,"for_other_groups":false}'
                   ELSE '"names_parent":false,"for_other_groups":true}' END)
FROM (
    SELECT '5eed0000-0000-4000-8000-000000000001' AS id, 'egress' AS direction, 'IPv4' AS ethertype
    UNION ALL SELECT '5eed0000-0000-4000-8000-000000000002', 'egress', 'IPv6'
    UNION ALL SELECT '5eed0000-0000-4000-8000-000000000003', 'ingress', 'IPv4'
    UNION ALL SELECT '5eed0000-0000-4000-8000-000000000004', 'ingress', 'IPv6'
) AS rules;
