// Reads a Matroska file with libwebm's mkvparser: the headers, every frame and the cues.
#include <mkvparser/mkvparser.h>
#include <mkvparser/mkvreader.h>

using namespace mkvparser;

static void read_frames(MkvReader &reader, const Cluster *cluster) {
    static unsigned char bytes[1 << 20];
    const BlockEntry *entry;
    for (long status = cluster->GetFirst(entry); status >= 0 && entry && !entry->EOS();
         status = cluster->GetNext(entry, entry)) {
        const Block *block = entry->GetBlock();
        block->GetTime(cluster);
        for (int at = 0; at < block->GetFrameCount(); at++)
            if (block->GetFrame(at).len <= sizeof bytes) block->GetFrame(at).Read(&reader, bytes);
    }
}

int main(int argc, char **argv) {
    MkvReader reader;
    long long position = 0;
    Segment *segment;
    if (reader.Open(argv[1]) || EBMLHeader().Parse(&reader, position) < 0) return 1;
    if (Segment::CreateInstance(&reader, position, segment) || segment->Load() < 0) return 1;
    for (auto cluster = segment->GetFirst(); cluster && !cluster->EOS(); cluster = segment->GetNext(cluster))
        read_frames(reader, cluster);

    const Cues *cues = segment->GetCues();
    while (cues && !cues->DoneParsing() && cues->LoadCuePoint()) {}
    const Tracks *tracks = segment->GetTracks();
    const long long middle = segment->GetDuration() / 2;
    for (unsigned long at = 0; at < tracks->GetTracksCount(); at++) {
        const Track *track = tracks->GetTrackByIndex(at);
        const BlockEntry *entry;
        const CuePoint *point;
        const CuePoint::TrackPosition *place;
        if (!track || middle < 0) continue;
        track->Seek(middle, entry);
        if (cues && cues->Find(middle, track, point, place)) cues->GetBlock(point, place);
    }
    return 0;
}
