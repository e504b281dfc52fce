// Reads an MP3 file's tags with TagLib, and renders the ID3v2 tag again in memory.
#include <id3v2tag.h>
#include <mpegfile.h>
#include <tfilestream.h>
#include <tpropertymap.h>

int main(int argc, char **argv) {
    TagLib::FileStream stream(argv[1], true);
    TagLib::MPEG::File file(&stream, TagLib::ID3v2::FrameFactory::instance());
    if (!file.hasID3v2Tag()) return 1;
    TagLib::ID3v2::Tag *tag = file.ID3v2Tag();
    tag->properties();
    tag->genre();
    for (auto *frame : tag->frameList()) frame->toString();
    tag->render();
}
