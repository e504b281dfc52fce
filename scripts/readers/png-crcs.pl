#!/usr/bin/env perl
# Exits with 0 if a file is PNG's signature and then nothing but whole chunks with right CRCs.
use strict;
use warnings;
use Compress::Zlib 'crc32';

open my $file, '<:raw', $ARGV[0] or die "$ARGV[0]: $!\n";
my $rest = do { local $/; <$file> };
exit 1 if substr($rest, 0, 8, '') ne "\x89PNG\r\n\x1a\n";
while (length $rest) {
    my $length = unpack 'N', substr($rest, 0, 4, '');
    exit 1 if !defined $length || length $rest < $length + 8;
    my $sum = crc32(substr($rest, 0, $length + 4, ''));
    exit 1 if $sum != unpack 'N', substr($rest, 0, 4, '');
}
