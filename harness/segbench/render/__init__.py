"""What every picture, sound and page is made with: figures, WAV files, the page frame, the viewer, and
the wording that all reports share.
"""
